//! What is printed, and the exit status.

use rstest::rstest;
use serde_json::json;

use crate::{CLASSIC, openlock};

#[rstest]
#[case(CLASSIC, "6", 0)]
#[case("--deadends 8888 --target 0009", "1", 0)]
#[case("--deadends 8887,8889,8878,8898 --deadends 8788,8988,7888,9888 --target 8888", "-1", 1)]
#[case("--deadends 0000 --target 8888", "-1", 1)]
#[case("--deadends 0000 --target 0000", "-1", 1)]
#[case("--target 0000", "0", 0)]
#[case("--radix 16 --start a0F3 --target 0000", "10", 0)]
#[case("--radix 40 --target 12-35-7", "24", 0)]
#[case("--radix 2,1,100 --target 1-0-51", "50", 0)]
#[case("--radix 1000 --target 999", "1", 0)]
#[case("--alphabet ABC --target cc --deadends ac,CA", "3", 0)]
fn every_algorithm_gives_the_answer(
    #[case] puzzle: &str,
    #[case] moves: &str,
    #[case] code: i32,
    #[values("auto", "bfs", "bidirectional", "astar")] algorithm: &str,
) {
    let run = openlock(&format!("solve {puzzle} --algorithm {algorithm} --format moves"), "");
    assert_eq!((run.out.trim(), run.code, &run.err[..]), (moves, code, ""));
}

#[test]
fn json_has_the_documented_fields() {
    let solved = r#"{"status":"solved","moves":1,"path":["0000","0009"],"turns":[{"wheel":4,"step":-1}],"algorithm":"astar","expanded":1}"#;
    assert_eq!(openlock("solve --target 0009 --format json", "").out.trim(), solved);
    let dead = &openlock("solve --target 12 --deadends 12 --count --format json", "").json()[0];
    assert_eq!(
        [&dead["moves"], &dead["reason"], &dead["solutions"]],
        [&json!(-1), &json!("the target 12 is a deadend"), &json!("0")]
    );
    let explored = json!({"status": "complete", "reachable": 9, "layers": [1, 4, 4], "farthest": ["11", "12", "21", "22"]});
    assert_eq!(openlock("explore --wheels 2 --radix 3 --format json", "").json(), [explored]);
    assert_eq!(
        openlock("explore --wheels 7 --radix 3 --format json", "").json()[0]["farthest"]
            .as_array()
            .unwrap()
            .len(),
        100
    );
    let usage = openlock("solve --format json --tagret 1", "");
    assert_eq!((&usage.json()[0]["status"], usage.code), (&json!("error"), 2));
}

#[rstest]
#[case(CLASSIC, "58")]
#[case("--target 5555", "187723920384")]
#[case("--radix 1000 --target 40-40", "107507208733336176461620")]
fn solutions_are_counted(#[case] puzzle: &str, #[case] count: &str) {
    assert_eq!(
        openlock(&format!("solve {puzzle} --count --format json"), "").json()[0]["solutions"],
        count
    );
}

#[test]
fn text_gives_the_answer_first() {
    assert_eq!(
        openlock("solve --target 19", "").out,
        "2 moves\n  wheel 1 up: 00 -> 10\n  wheel 2 down: 10 -> 19\n"
    );
    assert_eq!(
        openlock("solve --target 5 --deadends 1,9", "").out,
        "unreachable (-1): deadends cut 5 off from 0\n"
    );
    let chart = openlock("explore --wheels 1 --radix 4", "").out;
    assert!(chart.starts_with("4 states reachable from 0\nfarthest, at 2 moves: 2\n"), "{chart}");
    assert!(
        chart.contains(&format!(
            "    1       2  {}\n    2       1  {}\n",
            "█".repeat(50),
            "█".repeat(25)
        )),
        "{chart}"
    );
}

#[test]
fn a_users_text_cannot_steer_the_terminal() {
    let run =
        openlock("solve -", "{\"id\":\"\\u001b[2J\u{9b}\",\"target\":\"1\"}\n{\"\\u001b]0;x\":1}");
    assert_eq!(run.code, 2);
    assert!(!(run.out + &run.err).contains(['\u{1b}', '\u{9b}']));
}

#[test]
fn help_has_examples_and_completions_have_options() {
    assert!(openlock("solve --help", "").out.contains("openlock solve --target 0202"));
    assert!(openlock("completions bash", "").out.contains("--deadends-file"));
}
