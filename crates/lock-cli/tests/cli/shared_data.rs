//! The command against the cases in `../shared/data/lock`.

use std::fs;

use rstest::rstest;
use serde_json::Value;

use crate::openlock;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/lock");

#[rstest]
#[case("classic", "auto")]
#[case("classic", "bfs")]
#[case("classic", "bidirectional")]
#[case("classic", "astar")]
#[case("wide", "auto")]
#[ignore = "needs shared data"]
fn every_case_is_right(#[case] name: &str, #[case] algorithm: &str) {
    let cases = fs::read_to_string(format!("{FOLDER}/{name}.jsonl")).unwrap();
    let results = openlock(
        &format!("solve - --algorithm {algorithm} --max-memory 200M --format json"),
        &cases,
    )
    .json();
    assert_eq!(results.len(), cases.lines().count());
    for (case, result) in
        cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).zip(results)
    {
        assert_eq!([&result["id"], &result["moves"]], [&case["id"], &case["expected"]]);
    }
}

#[test]
#[ignore = "needs shared data"]
fn every_pasted_form_is_read() {
    let forms = fs::read_dir(format!("{FOLDER}/forms"))
        .unwrap()
        .map(|entry| fs::read(entry.unwrap().path()).unwrap());
    let answers: Vec<_> = forms.map(|form| openlock("solve - --format moves", form).out).collect();
    assert!(!answers.is_empty() && answers.iter().all(|answer| answer == "6\n"), "{answers:?}");
}
