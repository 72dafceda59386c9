//! The puzzles against the published tables in `../shared/data`. Run these in release mode.

use puzzles::cube::{self, Cube, corners::Corners, solver::Reid};
use puzzles::grid::{Grid, STRAIGHT};
use puzzles::pegs::{self, Pegs};
use puzzles::tile_patterns::Patterns;
use puzzles::{hanoi::Hanoi, korf, pancakes::Pancakes, rush_hour::RushHour, tiles::Tiles};
use rstest::rstest;
use search_core::{Guided, Search, StateSpace};
use serde_json::{Value, json};

fn read(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../../shared/data/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

fn rows(name: &str) -> Vec<Value> {
    read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[rstest]
#[case(3, 3)]
#[case(2, 4)]
#[case(2, 5)]
#[case::slow(3, 4)]
#[ignore = "needs shared data"]
fn tile_layers(#[case] height: usize, #[case] width: usize) {
    let is_wanted = |row: &Value| {
        row["rows"] == height && row["cols"] == width && row["blank_start"] == "corner"
    };
    let row = rows("tiles/layers.jsonl").into_iter().find(is_wanted).unwrap();
    let tiles = Tiles::new(height, width).unwrap();
    assert_eq!(
        json!(Search::new(&tiles, tiles.goal()).dense().explore().unwrap().layers),
        row["layers"]
    );
}

#[test]
#[ignore = "needs shared data"]
fn korfs_hundred() {
    let tiles = Tiles::new(4, 4).unwrap();
    let (patterns, table) = (Patterns::new(&tiles, None).unwrap(), read("tiles/korf100.tsv"));
    let solve = |line: &str| {
        let fields: Vec<_> = line.split('\t').collect();
        let board = tiles.parse(fields[1]).unwrap();
        let path = Search::new(&tiles, board).threads(2).idastar_with(&patterns).unwrap();
        assert_eq!(path.cost.to_string(), fields[2]);
        (board, path.cost)
    };
    assert_eq!(table.lines().skip(1).map(solve).collect::<Vec<_>>(), korf::INSTANCES);
}

#[test]
#[ignore = "needs shared data"]
fn pancake_layers() {
    for (count, row) in (1..).zip(&rows("tables/pancake_layers.jsonl")[..11]) {
        let stacks = Pancakes::new(count);
        let search = || Search::new(&stacks, stacks.sorted()).symmetric().threads(2);
        for found in [search().explore(), search().dense().explore()] {
            assert_eq!(json!(found.unwrap().layers), row["layers"]);
        }
    }
}

fn counts() -> Value {
    serde_json::from_str(&read("tables/counts.json")).unwrap()
}

#[test]
#[ignore = "needs shared data"]
fn the_cubes_corners() {
    let corners = Corners::new();
    let search = || Search::new(&corners, Corners::SOLVED).symmetric().dense().threads(2);
    let tabulated: Vec<_> =
        search().distances().unwrap().layers().iter().map(|layer| layer.1).collect();
    for layers in [search().explore().unwrap().layers, tabulated] {
        assert_eq!(json!(layers), counts()["cube_corners_layers"]);
    }
}

#[test]
#[ignore = "needs shared data"]
fn peg_solitaire() {
    let (mut search, counts) = (
        Search::new(&Pegs, pegs::START).graded().threads(2).up_to_symmetry(pegs::canonical),
        counts(),
    );
    let (classes, positions) = search.explore_classes(pegs::class_size).unwrap();
    assert_eq!(counts["pegs_positions_up_to_symmetry"], classes.reachable());
    assert_eq!(counts["pegs_positions"], positions.iter().sum::<u64>());
    assert_eq!(
        counts["pegs_solutions"],
        search.count_paths::<u64>(|&board| board == pegs::GOAL).unwrap()
    );

    let mut board = pegs::START;
    for jump in search.bfs_to(pegs::GOAL).unwrap().moves {
        let before = board;
        Pegs.successors(&before, |offered, next, _| {
            board = if offered == jump { next } else { board }
        });
        assert_ne!(board, before);
    }
    assert_eq!(board, pegs::GOAL);
}

#[test]
#[ignore = "needs shared data"]
fn forty_cubes() {
    let (cube, scrambles) = (Cube::new(), read("rubik/scrambles.tsv"));
    let guide = Reid::new(&cube, None, 2, |_| ()).unwrap();
    search_core::Check::new(&cube, cube.solved()).max_states(600).guide(&guide).run().unwrap();
    let solve = |line: &str| {
        let (_, scramble) = line.split_once('\t').unwrap();
        let position = cube.after(cube.solved(), &cube::parse(scramble).unwrap());
        let turns = Search::new(&cube, position).threads(2).idastar_with(&guide).unwrap().moves;
        assert_eq!(cube.after(position, &turns), cube.solved());
        format!("{}\t{scramble}\n", turns.len())
    };
    assert_eq!(scrambles.lines().map(solve).collect::<String>(), scrambles);
}

#[test]
#[ignore = "needs shared data"]
fn four_peg_hanoi() {
    let table = &rows("tables/hanoi4.json")[0];
    for discs in 0..=12 {
        let hanoi = Hanoi::new(4, discs).unwrap();
        let path = Search::new(&hanoi, 0).dense().bidirectional_bfs(hanoi.goal()).unwrap();
        assert_eq!(path.cost, table["moves"][discs as usize]);
    }
}

#[test]
#[ignore = "needs shared data"]
fn rush_hour_positions() {
    let table = read("rushhour/positions.txt");
    let solve = |line: &str| {
        let position = line.split(' ').nth(1).unwrap();
        let (board, start) = RushHour::parse(position).unwrap();
        let mut search = Search::new(&board, start);
        let moves = search.bfs(|state| board.is_solved(state)).unwrap().cost;
        format!("{moves} {position} {}\n", search.explore().unwrap().reachable())
    };
    assert_eq!(table.lines().map(solve).collect::<String>(), table);
}

#[rstest]
#[ignore = "needs shared data"]
fn grid_scenarios(#[values("arena", "den312d", "16room_000")] name: &str) {
    let grid = Grid::parse(&read(&format!("grids/{name}.map"))).unwrap();
    let (mut search, scenarios) =
        (Search::new(&grid, (0, 0)).dense(), read(&format!("grids/{name}.map.scen")));
    assert!(scenarios.lines().count() > 100);
    for line in scenarios.lines().skip(1).filter(|line| !line.is_empty()) {
        let fields: Vec<f64> =
            line.split('\t').skip(4).map(|field| field.parse().unwrap()).collect();
        let [start, goal] = [0, 2].map(|at| (fields[at] as u16, fields[at + 1] as u16));
        let path = search
            .start_at(start)
            .astar(|&cell| cell == goal, |cell| grid.estimate(cell, &goal))
            .unwrap();
        assert!(
            (path.cost as f64 / STRAIGHT as f64 - fields[4]).abs() <= 1e-5 * fields[4],
            "{line}"
        );
    }
}
