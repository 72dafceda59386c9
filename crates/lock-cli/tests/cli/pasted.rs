//! Pasted text: nothing that could be data is dropped.

use rstest::rstest;

use crate::openlock;

/// Laid out as the sites that set this problem lay theirs out.
const PAGE: &str = r#"752. Open the Lock
Medium
Topics

A lock has 4 wheels, and each of them shows one of 10 symbols: '0', '1', '2', '3', '4', '5', '6', '7', '8', '9'. A '9' may turn into a '0'.

At first the lock shows '0000', one symbol for each of its 4 wheels.

Some codes are listed as deadends (dead ends), and the lock jams on them.

Find the fewest turns to the target, or return -1 if there's no way.

Example 1:

Input: deadends = ["0201","0101","0102","1212","2002"], target = "0202"
Output: 6
Explanation:
One way is "0000" -> "1000" -> "1100" -> "1200" -> "1201" -> "1202" -> "0202".
A shorter way would not be allowed,
since the lock would jam at the dead end "0102".
Example 2:

Input: deadends = ["8888"], target = "0009"
Output: 1
Explanation: Turn the last wheel backwards, "0000" -> "0009".
Example 3:

Input: deadends = ["0000"], target = "8888"
Output: -1
Explanation: The lock is stuck from the start.

Constraints:

1 <= deadends.length <= 500
deadends[i].length == 4
target.length == 4
target is not one of the deadends.
target and deadends[i] hold only digits.
"#;

fn moves(text: &str) -> (String, String) {
    let run = openlock("solve - --format moves", text);
    (run.out.split_whitespace().collect::<Vec<_>>().join(" "), run.err)
}

#[rstest]
#[case::row("Dead ends\t0201\t0101\t0102\t1212\t2002\nTarget\t0202", "6")]
#[case::column("Dead ends\n0201\n0101\n0102\n1212\n2002\nTarget\n0202", "6")]
#[case::one_deadend("Dead ends: '0202'\ntarget = '0202'", "-1")]
#[case::chinese("死亡数字 0201，0101，0102，1212，2002\ntarget = 0202", "6")]
#[case::start("Initial state: '1234'\ntarget: '1235'", "1")]
#[case::radix("Wheel size: 6\ntarget = 0505", "2")]
#[case::java("String[] deadends = {\"0001\"};\nString target = \"0002\";", "4")]
#[case::java_new("String[] deadends = new String[]{\"0001\"}; String target = \"0002\";", "4")]
#[case::java_empty("String deadends[] = {};\nString target = \"0002\";", "2")]
#[case::cpp("std::vector<std::string> deadends{\"0001\"};\nstring target(\"0002\");", "4")]
#[case::go("deadends := []string{\"0001\"}\ntarget := \"0002\"", "4")]
#[case::go_empty("deadends := []string{}\ntarget := \"0002\"", "2")]
#[case::javascript("const deadends = ['0001'];\nlet target = '0002';", "4")]
#[case::typed_python("deadends: List[str] = [\"0001\"]\ntarget: str = \"0002\"", "4")]
#[case::slashes("// Input: deadends = [\"0001\"], target = \"0002\"\n// Output: 4", "4")]
#[case::hashes("# deadends = [\"0001\"]\n# target = \"0002\"", "4")]
#[case::block_comment("/*\n * deadends = [\"0001\"]\n * target = \"0002\"\n */", "4")]
#[case::markdown("**Input:** deadends = [\"0001\"], target = \"0002\"\n**Output:** 4", "4")]
#[case::lintcode("Given deadends = [\"0001\"], target = \"0002\"\nReturn 4", "4")]
#[case::letters("alphabet = abc\ndeadends = [ab, ba]\ntarget = bb", "3")]
#[case::test_cases("[\"8888\"]\n\"0009\"\n[\"0000\"]\n\"8888\"", "1 -1")]
#[case::targets_first("target = 1\ndeadends = []\ntarget = 2\ndeadends = [1]", "1 8")]
#[case::page(PAGE, "6 1 -1")]
fn what_people_paste_is_read(#[case] text: &str, #[case] expected: &str) {
    assert_eq!(moves(text), (expected.to_owned(), String::new()));
}

/// Each line would change the answer or is nonsense, so none may pass without a trace.
#[test]
fn a_line_with_data_is_never_dropped() {
    const LABELS: [&str; 9] = [
        "",
        "Avoid",
        "Blocked codes:",
        "first =",
        "禁止",
        "Slots per dial:",
        "Note:",
        "Example 2:",
        "see also (below)",
    ];
    const DATA: [&str; 7] =
        ["0002", "'0002'", "“0002”", "[\"0002\"]", "0002，0004", "{0002}", "0-0-0-2"];
    const CLAIMED: [&str; 4] =
        ["Dead ends: 0002", "Initial state: '0003'", "Wheel size: 3", "target = 0003"];
    let texts = [
        "deadends = [\"0001\"]\ntarget = \"0002\"",
        "Open the Lock\n[\"0001\"]\n0002",
        "deadends =\n[\"0001\"]\ntarget =\n0002",
        PAGE,
    ];
    let mut rng = fastrand::Rng::with_seed(0);
    for _ in 0..500 {
        let text = rng.choice(texts).unwrap();
        let mut lines: Vec<_> = text.lines().collect();
        let line = match rng.choice(CLAIMED).filter(|_| text != PAGE && rng.u8(..4) == 0) {
            Some(claimed) => claimed.to_owned(),
            None => format!("{} {}", rng.choice(LABELS).unwrap(), rng.choice(DATA).unwrap()),
        };
        lines.insert(rng.usize(..=lines.len()), &line);
        let (changed, (after, _)) = (lines.join("\n"), moves(text));
        assert_ne!(moves(&changed).0, after, "{changed}");
    }
}

#[test]
fn a_check_names_each_mismatch() {
    assert_eq!(openlock("solve - --check", PAGE).code, 0);
    let run = openlock("solve - --check --format moves", PAGE.replace("Output: 1", "Output: 2"));
    assert_eq!((run.code, &run.out[..]), (4, "6\n1\n-1\n"));
    assert_eq!(
        run.err,
        "openlock: mismatch: standard input, line 24: expected 2, but the answer is 1\n"
    );
    let run = openlock(
        "solve - --check",
        "{\"id\":\"a\",\"target\":\"1\",\"expected\":-1}\n{\"target\":\"1\"}",
    );
    assert!(
        run.code == 4
            && run.err.contains("mismatch: a: ")
            && run.err.contains("line 2: --check needs")
    );
}
