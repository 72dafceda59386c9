//! Clusters on loopback, held to the single-machine search. A thread stands for a process, except
//! where one is killed.

use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use puzzles::pancakes::Pancakes;
use rstest::rstest;
use search_cluster::{Cluster, Error, Hosts};
use search_core::{Limits, Promise, Reason, Search, StateSpace};

/// Stacks of 8 pancakes by their fewest flips, from OEIS A092113.
const EIGHT_PANCAKES: [u64; 10] = [1, 7, 42, 251, 1191, 4281, 10561, 15011, 8520, 455];

/// One-way moves, on states that own memory.
struct Arithmetic(u32);

impl StateSpace for Arithmetic {
    type State = String;
    type Move = char;
    type Cost = f32;

    fn successors(&self, state: &String, mut emit: impl FnMut(char, String, f32)) {
        let n: u32 = state.parse().unwrap();
        emit('+', ((n + 7) % self.0).to_string(), 1.0);
        emit('*', (n * 3 % self.0).to_string(), 2.5);
        emit('x', ((n + 1) % self.0).to_string(), f32::INFINITY);
    }
}

fn free_ports(count: usize) -> String {
    let ports: Vec<_> = (0..count).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
    ports.iter().map(|port| format!("{}\n", port.local_addr().unwrap())).collect()
}

fn together<T: Send>(count: usize, work: impl Fn(Hosts, usize) -> T + Sync) -> Vec<T> {
    let (list, work) = (&free_ports(count), &work);
    thread::scope(|scope| {
        let run = |nth| scope.spawn(move || work(Hosts::parse(list, nth).unwrap(), nth));
        let threads: Vec<_> = (0..count).map(run).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn flips(stacks: &Pancakes) -> Cluster<'_, Pancakes> {
    Cluster::new(stacks, stacks.sorted()).symmetric()
}

#[rstest]
fn layers_are_the_published_ones(#[values(1, 2, 4)] count: usize) {
    for census in
        together(count, |hosts, _| flips(&Pancakes::new(8)).hosts(hosts).explore().unwrap())
    {
        assert_eq!((&census.layers[..], census.expanded), (&EIGHT_PANCAKES[..], 40_320));
    }
}

#[rstest]
fn paths_are_real_and_as_short_as_one_machine_finds(
    #[values(1, 2, 4)] count: usize,
    #[values("0", "4321", "none")] goal: &str,
) {
    let space = Arithmetic(5000);
    let expected = Search::new(&space, "0".into()).bfs_to(goal.into()).into_result().unwrap();
    let solve = |hosts, _| {
        Cluster::new(&space, "0".into()).hosts(hosts).bfs(|state| state == goal).unwrap()
    };
    for path in together(count, solve) {
        assert_eq!(
            path.as_ref().map(|path| path.moves.len()),
            expected.as_ref().map(|path| path.moves.len())
        );
        let Some(path) = path else { continue };
        let play =
            |n: u32, &action: &char| if action == '+' { (n + 7) % 5000 } else { n * 3 % 5000 };
        assert_eq!(path.moves.iter().fold(0, play).to_string(), goal);
    }
}

#[rstest]
#[case(Limits::new().max_memory(20_000), Reason::Memory)]
#[case(Limits::new().max_expansions(500), Reason::Expansions)]
#[case(Limits::new().max_distance(3), Reason::Distance)]
#[case(Limits::new().max_time(Duration::ZERO), Reason::Time)]
fn one_process_s_limit_stops_all(#[case] limits: Limits, #[case] expected: Reason) {
    let limits = |nth| if nth == 1 { limits.clone() } else { Limits::new() };
    for result in together(2, |hosts, nth| {
        flips(&Pancakes::new(8)).hosts(hosts).limits(limits(nth)).explore()
    }) {
        let Err(Error::Stopped { reason, layers }) = result else { panic!("{result:?}") };
        assert_eq!((reason, &layers[..]), (expected, &EIGHT_PANCAKES[..layers.len()]));
    }
}

#[test]
fn broken_promises_are_stops() {
    let cluster = || Cluster::new(&Arithmetic(500), "0".into());
    for (cluster, promise) in
        [(cluster().symmetric(), Promise::Reversible), (cluster().graded(), Promise::Graded)]
    {
        let Err(Error::Stopped { reason, layers }) = cluster.explore() else { panic!() };
        assert_eq!((reason, layers), (Reason::BrokenPromise(promise), vec![]));
    }
}

#[test]
fn processes_with_different_rules_refuse_to_start() {
    let explore = |hosts, nth| {
        Cluster::new(&Arithmetic(100_000 + nth as u32), "0".into()).hosts(hosts).explore()
    };
    assert!(
        together(2, explore).iter().all(|result| matches!(result, Err(Error::Disagreement(_))))
    );
}

#[test]
fn a_restart_goes_on_from_the_last_whole_layer() {
    let (folder, stacks) = (tempfile::tempdir().unwrap(), Pancakes::new(8));
    let saving = |hosts| flips(&stacks).hosts(hosts).checkpoints(folder.path());
    let goal = |stack: &u64| stacks.gaps(stack) == 8;
    together(2, |hosts, _| {
        saving(hosts).limits(Limits::new().max_distance(6)).explore().unwrap_err()
    });
    together(2, |hosts, _| {
        saving(hosts).limits(Limits::new().max_distance(6)).bfs(goal).unwrap_err()
    });

    let forgetful =
        |hosts, nth| if nth == 0 { saving(hosts) } else { flips(&stacks).hosts(hosts) }.explore();
    assert!(
        together(2, forgetful)
            .iter()
            .all(|result| matches!(result, Err(Error::UnevenCheckpoints(_))))
    );

    for census in together(2, |hosts, _| saving(hosts).explore().unwrap()) {
        assert_eq!(
            (&census.layers[..], census.expanded),
            (&EIGHT_PANCAKES[..], EIGHT_PANCAKES[6..].iter().sum())
        );
    }
    for path in together(2, |hosts, _| saving(hosts).bfs(goal).unwrap().unwrap()) {
        assert_eq!(
            path.moves.len(),
            Search::new(&stacks, stacks.sorted()).bfs(goal).unwrap().moves.len()
        );
    }
}

#[test]
fn a_nearer_goal_is_found_among_the_layers_saved_for_another() {
    let folder = tempfile::tempdir().unwrap();
    let space = Arithmetic(200_000);
    let cluster = Cluster::new(&space, "0".into()).checkpoints(folder.path());
    assert!(cluster.bfs(|_| false).unwrap().is_none());
    let files = folder.path().read_dir().unwrap().count();
    let expected = Search::new(&space, "0".into()).bfs_to("123456".into()).unwrap();
    assert_eq!(
        cluster.bfs(|state| state == "123456").unwrap().unwrap().moves.len(),
        expected.moves.len()
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), files, "it is the same job");
}

/// A folder with the checkpoints of four pancakes, as far as the second flip.
fn version_1() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version-1").read_dir().unwrap() {
        let entry = entry.unwrap();
        std::fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    folder
}

#[test]
fn checkpoints_of_version_1_open() {
    let census = flips(&Pancakes::new(4)).checkpoints(version_1().path()).explore().unwrap();
    assert_eq!((census.layers, census.expanded), (vec![1, 3, 6, 11, 3], 20));
}

#[test]
fn a_damaged_checkpoint_is_never_believed() {
    let folder = version_1();
    let file = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    let whole = std::fs::read(&file).unwrap();
    for nth in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[nth] ^= 4;
        for damaged in [&flipped, &whole[..nth]] {
            std::fs::write(&file, damaged).unwrap();
            let result = flips(&Pancakes::new(4)).checkpoints(folder.path()).explore();
            assert!(
                matches!(&result, Err(Error::Checkpoint { path, .. }) if *path == file),
                "{result:?}"
            );
        }
    }
}

#[rstest]
#[case("a:1\n\nb", 0, "line 3")]
#[case("a:1 b:2", 0, "line 1")]
#[case("a:1\nA:1", 0, "twice")]
#[case("a:0", 0, "line 1")]
#[case("\u{feff}# two\r\na:1\r\n[::1]:2\r\n", 2, "2 hosts")]
fn bad_host_lists_are_refused(#[case] text: &str, #[case] process: usize, #[case] cause: &str) {
    assert!(Hosts::parse(text, process).unwrap_err().to_string().contains(cause));
}

#[rstest]
#[ignore = "needs the example, built in release, and `kill`"]
fn a_lost_process_ends_the_others_and_a_restart_finishes(
    #[values("-KILL", "-STOP")] signal: &str,
    #[values(2, 4)] count: usize,
) {
    let example = concat!(env!("CARGO_TARGET_TMPDIR"), "/../release/examples/cluster_census");
    let (folder, stacks) = (tempfile::tempdir().unwrap(), Pancakes::new(10));
    let start = || {
        std::fs::write(folder.path().join("hosts"), free_ports(count)).unwrap();
        let spawn = |nth: usize| {
            let arguments = format!("pancakes 10 --hosts hosts --checkpoints . --process {nth}");
            let mut command = Command::new(example);
            command
                .args(arguments.split(' '))
                .current_dir(&folder)
                .stdout(Stdio::piped())
                .stderr(Stdio::null());
            command.spawn().unwrap()
        };
        (0..count).map(spawn).collect::<Vec<_>>()
    };
    let mut random = fastrand::Rng::with_seed((count + signal.as_bytes()[1] as usize) as u64);
    let (mut others, moment) = (start(), format!("layer-{}", random.usize(6..9)));
    let is_due = |entry: std::io::Result<std::fs::DirEntry>| {
        entry.unwrap().file_name().to_string_lossy().ends_with(&moment)
    };
    while !folder.path().read_dir().unwrap().any(is_due) {
        assert!(others[0].try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(1));
    }
    thread::sleep(Duration::from_millis(random.u64(..50)));
    let mut victim = others.swap_remove(random.usize(..count));
    Command::new("sh").args(["-c", &format!("kill {signal} {}", victim.id())]).status().unwrap();
    let lost = Instant::now();
    let ends: Vec<_> = others.into_iter().map(|other| other.wait_with_output().unwrap()).collect();
    let waited = lost.elapsed();
    victim.kill().and_then(|()| victim.wait()).unwrap();
    assert!(waited < Duration::from_secs(10), "{waited:?}");
    for end in ends {
        assert_eq!(end.status.code(), Some(1));
        assert!(!String::from_utf8_lossy(&end.stdout).contains("layers"));
    }

    let ends: Vec<_> =
        start().into_iter().map(|process| process.wait_with_output().unwrap()).collect();
    let expected = Search::new(&stacks, stacks.sorted()).dense().explore().unwrap().layers;
    assert!(ends.iter().all(|end| end.status.success()));
    assert!(String::from_utf8_lossy(&ends[0].stdout).contains(&format!("{expected:?}")));
}
