//! The three views, and where they are written.

use std::collections::BTreeSet;
use std::fs;

use itertools::Itertools;
use rstest::rstest;

use crate::{CLASSIC, command, openlock, run};

#[rstest]
#[case("--wheels 9", "more than 2,000,000 nodes; raise --max-nodes, or try --view solutions")]
#[case("--wheels 30", "more than 2,000,000 nodes")]
#[case("--wheels 2 --max-edges 199", "more than 199 edges; raise --max-edges")]
#[case("--target 55 --view solutions --max-nodes 99", "more than 99 nodes")]
#[case("--target 5555555 --view solutions --max-nodes 1000 --timeout 2s", "more than 1,000 nodes")]
#[case("--view search", "there is no target")]
#[case("--algorithm bfs", "only --view search")]
fn a_refusal_writes_nothing(#[case] args: &str, #[case] message: &str) {
    let run = openlock(&format!("export {args}"), "");
    assert!(run.code == 2 && run.out.is_empty() && run.err.contains(message), "{}", run.err);
}

#[test]
fn the_solutions_view_counts_and_shows_the_deadends_beside_it() {
    let dot = openlock(&format!("export {CLASSIC} --view solutions"), "").out;
    assert!(dot.contains("58 shortest solutions"));
    assert_eq!(dot.matches("shape=octagon").count(), 5);
    assert!(dot.contains("\"0001\" -> \"0101\"") && !dot.contains("\"1101\" -> \"0101\""));
}

#[test]
fn a_file_is_replaced_whole_and_the_input_never() {
    let folder = tempfile::tempdir().unwrap();
    let export = |args: &str| {
        let mut command = command(&format!("export {args}"));
        command.current_dir(&folder);
        run(command, "")
    };
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    fs::write(folder.path().join("in.txt"), "target = 12").unwrap();
    fs::write(folder.path().join("out.dot"), "old").unwrap();

    assert!(export("in.txt -o ./in.txt").err.contains("would overwrite the input"));
    assert_eq!(export("--wheels 6 --timeout 20ms -o out.dot").code, 3);
    assert_eq!((read("in.txt"), read("out.dot")), ("target = 12".into(), "old".into()));
    assert_eq!(export("in.txt -o out.dot").code, 0);
    assert_eq!(read("out.dot"), export("in.txt").out);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[cfg(target_os = "linux")]
#[rstest]
#[case::appending(
    "echo KEEP >log; $0 export --target 3 -o /dev/stdout >>log; head -2 log",
    "KEEP\ngraph {\n"
)]
#[case::descriptor(
    "echo KEEP >log; $0 export --target 3 -o /dev/fd/3 3>>log; head -2 log",
    "KEEP\ngraph {\n"
)]
#[case::dangling_link(
    "ln -s new link; $0 export --target 3 -o link; readlink link; head -1 new",
    "new\ngraph {\n"
)]
#[case::hard_link(
    "seq 9999 >a; ln a b; $0 export --target 3 -o a; $0 export --target 3 | cmp - b; ls -A",
    "a\nb\n"
)]
#[case::owner(
    "echo >a; chmod 640 a; chown 7:7 a 2>&-; old=$(stat -c %u:%g:%a a); $0 export -o a; stat -c %u:%g:%a a | grep -c $old",
    "1\n"
)]
#[case::terminated(
    "$0 export --wheels 6 -o a 2>&- & until ls -A | grep -q .; do sleep 0.01; done; kill $!; wait $! 2>&-; echo $?; ls -A",
    "143\n"
)]
#[case::no_graphviz("PATH= $0 export -o a.svg 2>&1 | grep -c 'apt install graphviz'; ls -A", "1\n")]
fn writing_a_file_harms_nothing_else(#[case] script: &str, #[case] expected: &str) {
    let folder = tempfile::tempdir().unwrap();
    let run = crate::shell(&format!("cd '{}'; {script}", folder.path().display()), "");
    assert_eq!((&run.out[..], &run.err[..]), (expected, ""));
}

#[rstest]
#[case("a.svg", "<?xml")]
#[case("a.PNG", "PNG")]
#[case("a.pdf", "%PDF")]
#[ignore = "needs Graphviz"]
fn a_pictures_name_chooses_its_format(#[case] name: &str, #[case] magic: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    assert_eq!(openlock(&format!("export --target 12 -o {}", path.display()), "").code, 0);
    assert!(String::from_utf8_lossy(&fs::read(path).unwrap()[..6]).contains(magic));
}

#[cfg(unix)]
#[test]
#[ignore = "needs Graphviz"]
fn without_captions_the_classic_lock_is_its_states_and_their_data() {
    let program = r#"BEG_G{print(nNodes($G))} N[role!=""&&role!="path"]{print($.name,$.role,$.distance)} E[$.tail.name=="0000"&&$.head.name=="0009"]{print($.move,$.cost)}"#;
    let dot = openlock("export --target 0202 --deadends 0201 --no-captions", "").out;
    let listed = crate::shell(&format!("timeout 30 gvpr '{program}' | sort"), dot).out;
    assert_eq!(listed, "0000start0\n0201deadend\n0202goal4\n10000\nwheel 4 down1\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_is_an_error_and_keeps_the_old_file() {
    assert!(openlock("export -o /dev/full", "").err.contains("/dev/full: No space left"));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.dot");
    fs::write(&path, "old").unwrap();
    let run = crate::shell(
        &format!("trap '' XFSZ; ulimit -f 8; exec $0 export -o '{}'", path.display()),
        "",
    );
    assert_eq!(
        (run.code, fs::read_to_string(&path).unwrap(), fs::read_dir(&folder).unwrap().count()),
        (2, "old".into(), 1)
    );
}

#[cfg(unix)]
#[rstest]
#[case("--target 6 --deadends 8")]
#[case("--target 33 --deadends 01,10,11")]
#[case("--radix 6 --target 333 --deadends 100")]
#[case(CLASSIC)]
#[case("--target 5555")]
#[case("--target 8888 --deadends 8887,8889,8878,8898,8788,8988,7888,9888")]
#[case("--target 55 --deadends 00")]
#[case("--radix 2 --target 1111111111111")]
#[case("--radix 2 --target 11111111")]
#[case("--radix 1 --target 000")]
#[case("--radix 10000 --target 4000 --deadends 50")]
#[case("--radix 10000 --target 4000 --deadends 2000,7000")]
#[case("--radix 3,40,1,7,5 --target 1-20-0-3-2")]
#[case("--alphabet a\"\\<&_ --target <&_ --deadends \\aa")]
#[ignore = "needs Graphviz"]
fn plain_dot_draws_every_view_without_a_warning(
    #[case] lock: &str,
    #[values("full", "solutions", "path", "search")] view: &str,
) {
    let exported = openlock(&format!("export {lock} --view {view}"), "");
    assert_eq!((exported.code, &exported.err[..]), (0, ""));
    let drawn = crate::shell("ulimit -v 500000; exec timeout 30 dot -Tsvg", exported.out);
    assert_eq!((drawn.code, &drawn.err[..]), (0, ""));
    assert!(drawn.out.contains("class=\"node\""));
}

#[cfg(unix)]
#[rstest]
#[case(&[10, 10, 10, 10], &["0201", "0101", "0102"])]
#[case(&[2, 1, 3, 5], &["1021"])]
#[case(&[2, 2], &[])]
#[ignore = "needs Graphviz"]
fn graphviz_reads_back_the_exact_graph(#[case] radices: &[u32], #[case] dead: &[&str]) {
    let name = |digits: &[u32]| digits.iter().join("");
    let mut expected = BTreeSet::new();
    for digits in radices.iter().map(|&radix| 0..radix).multi_cartesian_product() {
        expected.insert(name(&digits));
        for (wheel, radix) in radices.iter().enumerate() {
            let mut next = digits.clone();
            next[wheel] = (next[wheel] + 1) % radix;
            let ends = [name(&digits), name(&next)];
            if next != digits && !ends.iter().any(|end| dead.contains(&&end[..])) {
                expected.insert(ends.iter().sorted().join(" "));
            }
        }
    }
    let (sizes, target) =
        (radices.iter().join(","), radices.iter().map(|radix| radix / 2).join(""));
    let dot = openlock(
        &format!("export --radix {sizes} --target {target} --deadends={}", dead.join(",")),
        "",
    )
    .out;
    let listed = crate::shell(
        r#"timeout 30 gvpr 'N{print($.name)} E{print($.tail.name, " ", $.head.name)}'"#,
        dot,
    )
    .out;
    let listed = listed
        .lines()
        .filter(|line| !line.starts_with('_'))
        .map(|line| line.split(' ').sorted().join(" "));
    assert_eq!(listed.sorted().collect_vec(), expected.into_iter().collect_vec());
}

#[rstest]
#[case("path", false)]
#[case("solutions", true)]
fn the_scale_of_distances_is_shown_only_if_it_is_used(#[case] view: &str, #[case] is_shown: bool) {
    let run = openlock(&format!("export --target 33 --view {view}"), "");
    assert_eq!((run.code, run.out.contains("moves from the start")), (0, is_shown));
}
