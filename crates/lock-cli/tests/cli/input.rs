//! Files as people write them.

use rstest::rstest;
use serde_json::json;

use crate::openlock;

/// The target is one move away but for the deadend, so a dropped code shows.
const PUZZLE: &str = r#"{"deadends": ["0001", "7777"], "target": "0002"}"#;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[rstest]
#[case::json(PUZZLE)]
#[case::array(format!("[\n{PUZZLE},\n]"))]
#[case::bom_and_crlf(format!("\u{feff}\r\n\r\n{PUZZLE}\r\n"))]
#[case::fenced(format!("```json\n// mine\n{PUZZLE}\n```"))]
#[case::utf16(utf16(PUZZLE))]
#[case::loose_json(
    "{Deadends: ['0001', \"7777\",], 'TARGET': 0002, start: null, expected: {\"a\": [1]},}"
)]
#[case::statement(
    "Example 1:\nInput: deadends = [\"0001\"], target = \"0002\"\nOutput: 4\nExplanation: \"0000\" -> it's\nlong."
)]
#[case::chinese("输入：deadends = [\"0001\"]，target = \"0002\"\n输出：4")]
#[case::curly("deadends = [“0001”, \"7777”]\ntarget = ‘0002’")]
#[case::panel("deadends =\r[\"0001\"]\rtarget =\r\"0002\"")]
#[case::python("# mine\ntarget = '0002'\ndeadends = (\n  '0001',  # near\n)")]
#[case::two_lines("Open the Lock\n\n[\"0001\"]\n0002")]
fn a_puzzle_is_read_in_any_everyday_form(#[case] text: impl AsRef<[u8]>) {
    let run = openlock("solve - --format moves", text);
    assert_eq!((&run.out[..], &run.err[..]), ("4\n", ""));
}

#[rstest]
#[case::lines("0001\n7777\n")]
#[case::separators("\"7777\";'8888' 0001,\t6666")]
#[case::spreadsheet(utf16("My lock, revised\r\n\r\n\"Dead ends\",\r\n0001,\r\n\"\",\r\n"))]
#[case::columns("Audit\n\nNo.;Dead ends;Note\n1;0001;\"near; see 0010\"\n2;;\n3;7777;far\n")]
#[case::columns_under_comments("# Exported 2027-01-04\nname,deadends\n#1,0001\nb,7777")]
#[case::formulas("Code\n=\"0001\"")]
#[case::comments("# none of these: 0010\n0001 # but this")]
#[case::pasted("deadends = [\"0001\"]")]
fn deadends_are_read_in_any_everyday_form(#[case] text: impl AsRef<[u8]>) {
    let run = openlock("solve --target 0002 --deadends-file - --format moves", text);
    assert_eq!((&run.out[..], &run.err[..]), ("4\n", ""));
}

#[rstest]
#[case("-", "", "standard input: there is no puzzle here")]
#[case("-", "[]", "there is no target")]
#[case("-", "{\"target\":\"0202\",\n\"deadend\":[]}", "line 2: unknown key \"deadend\"")]
#[case("-", "forbidden = [\"0201\"]\ntarget = 0202", "line 1: \"0201\" could be data")]
#[case("-", "avoid 0201\ntarget = 0202", "line 1: \"0201\" could be data")]
#[case(
    "-",
    "target = 0202\ndeadends = [\"0201\",\n\"0101\"",
    "line 2: the list that opens here is cut off"
)]
#[case(
    "-",
    "target = 0202\ndeadends = [\"0201\", \"01",
    "line 2: the quote around \"01\" is never closed"
)]
#[case("-", "{\"target\":\"0202\",\"deadends\":[],\"DEADENDS\":[]}", "deadends is given twice")]
#[case(
    "-",
    "{\"target\":\"0202\",\"deadends\":[\n201]}",
    "the target \"0202\" has 4 (standard input, line 1), and the deadend \"201\" has 3 (standard input, line 2); were leading zeros lost?"
)]
#[case("-", "{\"target\":202,\"deadends\":[1201,1101]}", "the target \"202\" has 3 (")]
#[case("--target 0202 --deadends-file -", "201\n101", "were leading zeros lost?")]
#[case(
    "--target 0202 --deadends-file -",
    "deadends,target\n0201,0202",
    "line 1: the column \"target\""
)]
#[case(
    "--target 0202 --deadends-file -",
    "note,deadends\na,0201\nb,0101,0102",
    "line 3: \"0102\" stands in a column"
)]
#[case("- --alphabet acdlmorw", "target = warm\nstrat = cold", "line 2: \"cold\" is a code")]
#[case("-", "{\"target\":\"02\",\"radix\":[3]}", "has 2 position(s), but the lock has 1 wheel(s)")]
#[case("-", "[\"0201\"]\n0202\n0303", "line 3: \"0303\" could be data")]
#[case("-", &format!("{{\"id\":{}", "[".repeat(100_000)), "nested past the limit of 64")]
#[case("-", &"1".repeat(2 << 20), "past the limit of 1 MiB")]
#[case("-", "{\0\"\0", "a NUL byte")]
#[case(
    "- --radix 36",
    r#"{"target":"0202","deadends":[null]}"#,
    "expected a code, but found \"null\""
)]
#[case("no-such-file", "", "no-such-file: ")]
#[case("--target 0202 --deadends-file -", "", "the file is empty")]
#[case(
    "--target 0202 --deadends-file -",
    "02O1\n0101",
    "line 1: the deadend \"02O1\" has 'O' at wheel 3"
)]
#[case("--target 0202 --deadends-file -", "beef\n0101", "line 1: the deadend \"beef\"")]
#[case("--target 0202 --deadends-file -", "0101\r\n\r\nfinish", "line 3: the deadend \"finish\"")]
#[case("--target 0202 --deadends-file -", "name\na\nb\nc", "line 1: the deadend \"name\"")]
#[case("--target 0202 --deadends-file -", "[0101, 0102", "cut off")]
#[case("--target 0202 --deadends-file -", "<html>\nnot found", "line 1: the deadend \"<html>\"")]
#[case(
    "--alphabet cdeo --target dodo --deadends-file -",
    "code\ndeed",
    "\"code\" may be a header or a code"
)]
#[case(
    "--alphabet cdeo --target dodo --deadends-file -",
    "dee\ndeed",
    "line 1: the deadend \"dee\""
)]
#[case("--alphabet a# --target aa --deadends-file -", "#a", "line 1: this may be a comment")]
#[case(
    "--target 0a",
    "",
    "--target: the target \"0a\" has 'a' at wheel 2, which is past that wheel's radix of 10"
)]
#[case(
    "--target 00 --wheels 2 --radix 3,3,3",
    "",
    "--wheels: there are 2 wheels, but the radix list has 3 sizes"
)]
#[case(
    "--target aa --radix 5 --alphabet ab",
    "",
    "--alphabet: the alphabet has 2 symbols, but the radix is 5"
)]
#[case(
    "--target 0 --radix 4294967296",
    "",
    "--radix: the radix \"4294967296\" is not a whole number"
)]
#[case("--target 0 --wheels 99999999999", "", "--wheels: a lock has 1 to 10000 wheels")]
#[case("--radix 4294967295 --target 2000000000", "", "past the limit of 10000000 moves")]
#[case("- --deadends-file -", "", "standard input is named twice")]
fn bad_input_names_its_place_value_and_cause(
    #[case] args: &str,
    #[case] input: &str,
    #[case] message: &str,
) {
    let run = openlock(&format!("solve {args}"), input);
    assert!(
        run.code == 2 && run.out.is_empty() && run.err.contains(message),
        "{}{}",
        run.out,
        run.err
    );
}

#[test]
fn a_list_may_be_given_as_an_option_and_a_radix_as_a_float() {
    let run = openlock(
        r#"solve - --deadends ["0001","7777"] --format moves"#,
        r#"{"target":"0002","radix":10.0}"#,
    );
    assert_eq!(run.out, "4\n");
}

#[test]
fn options_override_fields_and_deadends_add_up() {
    let run = openlock(
        "solve - --target 5 --radix 12 --deadends b --format moves",
        "{\"target\":\"2\",\"deadends\":[\"3\"]}",
    );
    assert_eq!(run.out, "-1\n");
}

#[rstest]
#[case::unknown_key(r#"{"id":"x","deadend":[{"a":1}],"target":"1"}"#)]
#[case::bad_code(r#"{"target":"x"}"#)]
#[case::prose("not json")]
#[case::number("5")]
#[case::no_colon(r#"{"target" "1"}"#)]
#[case::cut_in_a_list(r#"{"deadends":["1","#)]
#[case::cut_in_a_quote(r#"{"deadends":["1"#)]
#[case::cut_after_a_colon(r#"{"target":"#)]
#[case::cut_after_expected(r#"{"target":"1","expected":"#)]
#[case::cut_after_id(r#"{"id":"#)]
#[case::cut_in_an_id(r#"{"id":["#)]
#[case::stray_brace(r#"{"target":"1"}}"#)]
#[case::brace_too_soon(r#"{"target":"1"},"deadends":["1"]}"#)]
#[case::cut_before_a_brace(r#"{"target":"1""#)]
fn a_bad_puzzle_spoils_only_itself(#[case] bad: &str, #[values(0, 1)] position: usize) {
    let mut lines = vec![r#"{"target":"1"}"#, r#"{"target":"2"}"#];
    let mut expected = vec!["1", "2"];
    lines.insert(position, bad);
    expected.insert(position, "error");
    let run = openlock("solve - --format moves", lines.join("\n"));
    assert_eq!((run.out.lines().collect::<Vec<_>>(), run.code), (expected, 2), "{}", run.err);
}

#[test]
fn an_array_keeps_order_and_ids() {
    let text = r#"[{"id":7.50,"target":"1"}, 5, {"id":{"a":["“b”"]},"target":"x"}, {"target" 1}, {"id":"é\n","target":"5","deadends":["5"]}]"#;
    let run = openlock("solve - --format json", text);
    let results: Vec<_> =
        run.json().iter().map(|line| json!([line["id"], line["status"]])).collect();
    let expected = json!([[7.5, "solved"], [null, "error"], [{"a": ["“b”"]}, "error"], [null, "error"], ["é\n", "unreachable"]]);
    assert_eq!((json!(results), run.code), (expected, 2));
    assert_eq!(openlock("solve - --format moves", r#"[{"target":"1"},"#).out, "1\nerror\n");
    assert!(openlock("explore -", text).err.contains("expected a puzzle"));
}
