//! Limits, signals and pipes.

use std::io::{BufRead, BufReader, Write};

use rstest::rstest;
use serde_json::{Value, json};

use crate::{command, openlock};

const FAR: &str = "--target 55555555555555555555";

#[rstest]
#[case(format!("solve {FAR} --algorithm bfs"))]
#[case(format!("solve {FAR} --algorithm bidirectional"))]
#[case(format!("solve {FAR} --count"))]
#[case("explore --wheels 30".into())]
fn a_limit_gives_stopped_and_names_itself(
    #[case] args: String,
    #[values("--timeout 100ms", "--max-memory 30M")] limit: &str,
) {
    let run = openlock(&format!("{args} {limit} --format json"), "");
    let result = &run.json()[0];
    assert_eq!(
        (run.code, &result["status"], &result["moves"]),
        (3, &json!("stopped"), &Value::Null)
    );
    assert!(
        result["reason"].as_str().unwrap().contains(limit.split(' ').next().unwrap()),
        "{result}"
    );
}

#[test]
fn each_puzzle_of_a_batch_has_its_own_time() {
    let batch = "{\"target\":\"55555555555555555555\"}\n{\"target\":\"11\"}";
    let run = openlock("solve - --algorithm bfs --timeout 0.3 --format moves", batch);
    assert_eq!((&run.out[..], run.code), ("stopped\n2\n", 3));
}

#[test]
fn input_that_never_comes_times_out() {
    let mut child = command("solve - --timeout 50ms").spawn().unwrap();
    let _held_open = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn a_batch_is_answered_line_by_line() {
    let mut child = command("solve - --format moves").spawn().unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for moves in ["1", "2", "3"] {
        input.write_all(format!("{{\"target\":\"{moves}\"}}\n").as_bytes()).unwrap();
        assert_eq!(output.next().unwrap().unwrap(), moves);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[rstest]
#[case("solve --radix 1000000 --target 400000")]
#[case("export --wheels 4")]
fn a_closed_pipe_is_silent(#[case] args: &str) {
    let mut child = command(args).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_what_was_proved() {
    let mut child = command("solve - --algorithm bfs --timeout 60s --format json").spawn().unwrap();
    // The first answer shows that the command is up, and has taken the second puzzle in.
    child
        .stdin
        .take()
        .unwrap()
        .write_all(b"{\"target\":\"x\"}\n{\"target\":\"55555555555555555555\"}\n")
        .unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    output.next();
    assert_eq!(crate::shell(&format!("sleep 0.2; kill -INT {}", child.id()), "").code, 0);
    let result: Value = serde_json::from_str(&output.next().unwrap().unwrap()).unwrap();
    assert_eq!((&result["reason"], &result["lower_bound"]), (&json!("interrupted"), &json!(100)));
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&child.wait().unwrap()), Some(2));
}

#[cfg(target_os = "linux")]
#[test]
fn a_small_address_space_is_a_stop_not_an_abort() {
    let run = crate::shell("ulimit -v 300000; exec $0 explore --wheels 100 --max-memory 100G", "");
    assert!(run.code == 3 && run.err.contains("memory limit"), "{}", run.err);
}
