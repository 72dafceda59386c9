//! Tables that are cut off, small or saved.

use std::assert_matches;

use rstest::rstest;
use search_core::{Heuristic, PatternDatabase, Promise, Reason, Search, TableError};

use crate::models::{Graph, Line, real, seeds};

#[rstest]
#[case::unit(&[1u32])]
#[case::weighted(&[0u32, 1, 3])]
fn a_table_that_is_cut_off_knows_it(#[case] costs: &[u32]) {
    for mut rng in seeds(200) {
        let (graph, most) = (Graph::random(&mut rng, 30, costs), rng.u32(..5));
        let (truth, search) = (graph.reversed().reference(&[0], real), || Search::new(&graph, 0));
        let hashed = search().distances_backward_within(most).unwrap();
        let dense = search().dense().table().backward().within(most).build().unwrap();
        assert_eq!(
            (hashed.layers(), hashed.iter().count()),
            (dense.layers(), dense.iter().count())
        );
        let database = PatternDatabase::with_table(dense, |&node: &usize| node);
        for (node, &cost) in truth.iter().enumerate() {
            assert_eq!(hashed.distance(&node), (cost <= real(most)).then_some(cost as u32));
            let estimate = database.estimate(&node);
            assert!(
                real(estimate) <= cost && real(estimate) >= cost.min(real(most + 1)),
                "{graph:?}"
            );
            assert!(
                hashed
                    .beyond()
                    .map_or(cost <= real(most) || cost.is_infinite(), |beyond| beyond > most)
            );
        }
    }
}

#[test]
fn a_table_holds_any_cost_that_its_type_does() {
    let graph = Graph::new(3, &[(0, 1, 1u128 << 64), (1, 2, u128::MAX - 1 - (1 << 64))]);
    let (hashed, dense) = (
        Search::new(&graph, 0).distances().unwrap(),
        Search::new(&graph, 0).dense().distances().unwrap(),
    );
    assert_eq!(
        [hashed.distance(&1), dense.distance(&1), dense.distance(&2)],
        [Some(1 << 64), Some(1 << 64), Some(u128::MAX - 1)]
    );
}

#[test]
fn a_move_that_does_not_cost_one_is_noticed_however_far_it_is() {
    let chain = (0..400).map(|node| (node, node + 1, if node == 300 { 5u32 } else { 1 }));
    let graph = Graph::new(401, &chain.collect::<Vec<_>>());
    let search = || Search::new(&graph, 0);
    assert_eq!(
        [
            search().distances().unwrap().distance(&400),
            search().dense().distances().unwrap().distance(&400)
        ],
        [Some(404); 2]
    );
    let error = search().symmetric().dense().table().modulo_3().build().unwrap_err();
    assert_matches!(error, TableError::Stopped(Reason::BrokenPromise(Promise::UnitCost)));
}

#[rstest]
fn two_bits_and_a_neighbour_give_the_distance(#[values(None, Some(9))] most: Option<u32>) {
    let mut line = Line::new(30_000, &[1, 31, 900]);
    let mut rng = fastrand::Rng::with_seed(5);
    line.walls[2..].fill_with(|| rng.u8(..) < 60);
    let builder = Search::new(&line, 0).symmetric().dense().table().modulo_3();
    let mut bytes = Vec::new();
    let table = most
        .into_iter()
        .fold(builder, |builder, most| builder.within(most))
        .build_into(&mut bytes)
        .unwrap();
    assert!(bytes.len() < 30_000 / 4 + 2500);
    let depths: Vec<_> =
        line.reference(&[0]).into_iter().map(|depth| depth.map(|depth| depth as u32)).collect();
    let capped = |cell: u64| {
        depths[cell as usize].map(|depth| depth.min(most.map_or(u32::MAX, |most| most + 1)))
    };
    for cell in 0..30_000 {
        assert_eq!(
            table.distance(&cell),
            capped(cell).filter(|&depth| Some(depth) != table.beyond())
        );
        if let Some((here, next)) =
            capped(cell).zip(depths.get(cell as usize + 31).and_then(|_| capped(cell + 31)))
        {
            assert_eq!(table.distance_beside(cell + 31, here), next);
        }
    }
}

#[test]
fn a_shallow_table_takes_four_bits_a_rank() {
    let line = Line::new(100_000, &[1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19_683, 59_049]);
    let mut bytes = Vec::new();
    Search::new(&line, 0).dense().table().build_into(&mut bytes).unwrap();
    assert!((50_000..51_000).contains(&bytes.len()));
}

fn roads() -> Graph<u32> {
    Graph::new(6, &[(0, 1, 3), (1, 2, 0), (2, 1, 0), (2, 3, 400), (4, 0, 1)])
}

type Table<'a> = search_core::Distances<'a, Graph<u32>, search_core::Dense>;

fn builder(
    graph: &Graph<u32>,
    goal: usize,
) -> search_core::TableBuilder<'_, Graph<u32>, Table<'_>> {
    Search::new(graph, goal).dense().table().backward().label("roads")
}

fn is_right(table: &Table<'_>) -> bool {
    (0..6).map(|node| table.distance(&node)).eq([
        Some(403),
        Some(400),
        Some(400),
        Some(0),
        Some(404),
        None,
    ])
}

const VERSION_1: &[u8] = include_bytes!("version-1.table");

#[test]
fn a_table_of_version_1_opens_whole_and_is_what_is_written() {
    let (graph, mut bytes) = (roads(), Vec::new());
    let (table, built) = (
        builder(&graph, 3).from_bytes(VERSION_1).unwrap(),
        builder(&graph, 3).build_into(&mut bytes).unwrap(),
    );
    assert!(is_right(&table) && table.layers() == built.layers() && bytes == VERSION_1);
    assert_eq!(table.path(&4).unwrap().states, [4, 0, 1, 2, 3]);
    // Fetching ahead is harmless at any rank.
    [4, u64::MAX].into_iter().for_each(|rank| table.prefetch(rank));
    assert_eq!(
        [4, 5].map(|node| table.distance_of_rank(search_core::Ranked::rank(&graph, &node))),
        [Some(404), None]
    );
}

#[test]
fn a_table_of_other_rules_is_not_believed() {
    let (graph, mut dearer, mut larger) = (roads(), roads(), roads());
    (dearer.edges[4].2, larger.nodes) = (2, 7);
    let forward = Search::new(&graph, 3).dense().table().label("roads");
    for builder in [
        builder(&dearer, 3),
        builder(&larger, 3),
        builder(&graph, 2),
        builder(&graph, 3).label("b"),
        builder(&graph, 3).within(9),
        forward,
    ] {
        assert_matches!(builder.from_bytes(VERSION_1), Err(TableError::Stale(_)));
    }
    let (mut line, mut bytes) = (Line::new(50_000, &[1, 200]), Vec::new());
    Search::new(&line, 0).dense().table().build_into(&mut bytes).unwrap();
    line.walls[43_210] = true;
    assert_matches!(
        Search::new(&line, 0).dense().table().from_bytes(bytes),
        Err(TableError::Stale(_))
    );
}

/// Half the cases mend the checksum, so that the rest of the loader sees the damage too.
#[test]
fn damaged_bytes_are_an_error_and_never_a_panic() {
    let graph = roads();
    for mut rng in seeds(4000) {
        let mut bytes = VERSION_1.to_vec();
        match rng.u8(..4) {
            0 => bytes.truncate(rng.usize(..bytes.len())),
            1 => bytes.push(0),
            _ => bytes[rng.usize(..VERSION_1.len().min(400))] ^= rng.u8(1..),
        }
        assert!(builder(&graph, 3).read_from(&bytes[..]).is_err());
        if bytes.len() > 24 {
            let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[24..]);
            bytes[16..24].copy_from_slice(&checksum.to_le_bytes());
            let lookups = builder(&graph, 3)
                .from_bytes(bytes)
                .map(|table| (0..6).filter_map(|node| table.distance(&node)).count());
            assert!(lookups.is_err() || lookups.is_ok_and(|count| count == 5));
        }
    }
}

#[cfg(feature = "files")]
mod files {
    use std::fs;

    use super::*;

    #[rstest]
    #[case::missing(None)]
    #[case::empty(Some(&[][..]))]
    #[case::cut_short(Some(&VERSION_1[..100]))]
    #[case::later_version(Some(&b"\x89SEARCHTABLE\x02\0\0\0 and so on and so on"[..]))]
    fn a_cache_is_rebuilt_but_a_load_fails(#[case] contents: Option<&[u8]>) {
        let (graph, folder) = (roads(), tempfile::tempdir().unwrap());
        let path = folder.path().join("roads.table");
        contents.inspect(|bytes| fs::write(&path, bytes).unwrap());
        assert!(builder(&graph, 3).load(&path).unwrap_err().to_string().contains("roads.table: "));
        let [built, loaded] = [(); 2].map(|()| builder(&graph, 3).cached(&path).unwrap());
        assert!(is_right(&built) && is_right(&loaded));
        assert_eq!((built.stats().expanded, loaded.stats().expanded), (5, 0));

        // A table that is in use outlives the file's replacement.
        assert_eq!(builder(&graph, 1).cached(&path).unwrap().distance(&0), Some(3));
        assert!(is_right(&loaded) && fs::read_dir(&folder).unwrap().count() == 1);
    }

    #[test]
    fn another_kind_of_file_is_left_alone() {
        let (graph, folder) = (roads(), tempfile::tempdir().unwrap());
        let path = folder.path().join("notes.txt");
        fs::write(&path, "KEEP").unwrap();
        for path in [&path, folder.path()] {
            assert!(
                builder(&graph, 3)
                    .cached(path)
                    .unwrap_err()
                    .to_string()
                    .ends_with("this is not a search-core table")
            );
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), "KEEP");
    }

    #[test]
    fn builders_that_race_all_get_a_whole_table() {
        let (graph, folder) = (roads(), tempfile::tempdir().unwrap());
        let path = folder.path().join("new/folder/roads.table");
        std::thread::scope(|scope| {
            for goal in [3, 1, 3, 1, 3, 1] {
                let (graph, path) = (&graph, &path);
                scope.spawn(move || {
                    (0..30).for_each(|_| {
                        assert_eq!(
                            builder(graph, goal).cached(path).unwrap().distance(&goal),
                            Some(0)
                        )
                    })
                });
            }
        });
        assert!([1, 3].into_iter().any(|goal| builder(&graph, goal).load(&path).is_ok()));
    }
}
