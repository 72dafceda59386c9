//! The puzzles against their contracts and against published figures.

use std::assert_matches;

use puzzles::cube::{self, corners::Corners};
use puzzles::grid::{Grid, STRAIGHT};
use puzzles::pegs::{self, Pegs};
use puzzles::tile_patterns::Patterns;
use puzzles::{hanoi::Hanoi, korf, pancakes::Pancakes, rush_hour::RushHour, tiles::Tiles};
use rstest::rstest;
use search_core::{Check, Guide, Guided, Limits, Ranked, Search};

/// OEIS A092113.
#[test]
fn seven_pancakes() {
    let stacks = Pancakes::new(7);
    let search = || Search::new(&stacks, stacks.sorted());
    assert_eq!(
        search().dense().explore().unwrap().layers,
        [1, 6, 30, 149, 543, 1357, 1903, 1016, 35]
    );
    let check = Check::new(&stacks, stacks.sorted()).reversible().ranked();
    assert_eq!(
        check.admissible(|&stack| stack == stacks.sorted(), |stack| stacks.gaps(stack)).run(),
        Ok(5040)
    );
    assert_eq!(stacks.gaps(&Pancakes::parse("3 2 1 5 4 6 7").unwrap().1), 2);
}

/// 2^n - 1 for three pegs, and OEIS A007664 for four.
#[rstest]
#[case(3, 0, 0)]
#[case(3, 9, 511)]
#[case(4, 8, 33)]
fn hanoi_towers(#[case] pegs: u64, #[case] discs: u32, #[case] moves: u32) {
    let hanoi = Hanoi::new(pegs, discs).unwrap();
    Check::new(&hanoi, 0).reversible().ranked().run().unwrap();
    assert_eq!(
        Search::new(&hanoi, 0).dense().distances().unwrap().distance(&hanoi.goal()),
        Some(moves)
    );
    assert_eq!(Hanoi::parse(pegs, &hanoi.format(hanoi.goal() / 3)).unwrap().1, hanoi.goal() / 3);
}

/// Michael Fogleman's hardest position.
#[test]
fn rush_hour() {
    let (board, start) = RushHour::parse("IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM").unwrap();
    assert_eq!(Search::new(&board, start).bfs(|state| board.is_solved(state)).unwrap().cost, 60);
    assert_eq!(Check::new(&board, start).reversible().run(), Ok(2332));
}

/// The diameters are from OEIS A090034, A090035 and A089473.
#[rstest]
#[case(2, 3, 21)]
#[case(4, 2, 36)]
#[case(3, 3, 31)]
fn tile_heuristics_never_overestimate(
    #[case] rows: usize,
    #[case] columns: usize,
    #[case] diameter: u8,
) {
    let tiles = Tiles::new(rows, columns).unwrap();
    let table = Search::new(&tiles, tiles.goal()).dense().distances().unwrap();
    let patterns = Patterns::new(&tiles, None).unwrap();
    for board in (0..tiles.rank_count()).map(|rank| tiles.unrank(rank)) {
        assert_eq!(tiles.is_solvable(board), table.distance(&board).is_some());
        if let Some(distance) = table.distance(&board) {
            assert!((tiles.manhattan(&board)..=distance).contains(&patterns.start(&board).1));
        }
    }
    let mut search = Search::new(&tiles, table.farthest().next().unwrap());
    assert_eq!(search.idastar_with(&patterns).unwrap().cost, diameter);
    Check::new(&tiles, tiles.goal()).max_states(500).guide(&patterns).run().unwrap();
}

#[test]
fn an_easy_instance_of_korfs() {
    let (tiles, (board, moves)) = (Tiles::new(4, 4).unwrap(), korf::INSTANCES[11]);
    let (goal, mut search) = (tiles.goal(), Search::new(&tiles, board));
    assert_eq!(
        search.idastar(|&board| board == goal, |board| tiles.manhattan(board)).unwrap().cost,
        moves
    );
    assert_eq!(
        search.astar(|&board| board == goal, |board| tiles.manhattan(board)).unwrap().cost,
        moves
    );
    assert_eq!(korf::INSTANCES.iter().map(|instance| u32::from(instance.1)).sum::<u32>(), 5305);
}

/// The published numbers of positions within five turns.
#[test]
fn the_cube_and_its_corners() {
    let limits = Limits::new().max_distance(5);
    let (cube, corners) = (cube::Cube::new(), Corners::new());
    let layers =
        Search::new(&cube, cube.solved()).limits(limits.clone()).explore().unwrap_err().layers;
    assert_eq!(layers, [1, 18, 243, 3240, 43_239, 574_908]);
    let layers =
        Search::new(&corners, Corners::SOLVED).limits(limits).explore().unwrap_err().layers;
    assert_eq!(layers, [1, 18, 243, 2874, 28_000, 205_416]);
    Check::new(&corners, Corners::SOLVED).reversible().ranked().run().unwrap();
}

/// Going round six times is known to change nothing, which holds only if turns have the right sense.
#[rstest]
#[case("R U R' U'", 6)]
#[case("R U", 105)]
#[case("r u' f2", 0)]
#[case("R U2 D' B D'", 1260)]
fn sequences_of_turns_have_their_known_orders(#[case] text: &str, #[case] order: usize) {
    let (cube, Ok(turns)) = (cube::Cube::new(), cube::parse(text)) else {
        return assert_eq!(order, 0);
    };
    let mut positions =
        std::iter::successors(Some(cube.solved()), |&at| Some(cube.after(at, &turns))).skip(1);
    assert_eq!(positions.position(|at| at == cube.solved()), Some(order - 1));
}

/// George Bell's counts of the classes after each of the first jumps.
#[test]
fn peg_solitaire_up_to_symmetry() {
    let search = || Search::new(&Pegs, pegs::START).limits(Limits::new().max_distance(7));
    assert_eq!(
        search().up_to_symmetry(pegs::canonical).explore().unwrap_err().layers,
        [1, 1, 2, 8, 39, 171, 719, 2757]
    );
    Check::new(&Pegs, pegs::START)
        .graded()
        .canonical(pegs::canonical, |&board| board == pegs::GOAL)
        .run()
        .unwrap();
}

const MAP: &str = "type octile\nheight 3\nwidth 3\nmap\n...\n.@.\n..G\n";

#[test]
fn a_grid_path_cuts_no_corner() {
    let grid = Grid::parse(&format!("\u{feff}{}", MAP.replace('\n', "\r\n\r"))).unwrap();
    let (is_goal, estimate) = (|&cell: &_| cell == (2, 2), |cell: &_| grid.estimate(cell, &(2, 2)));
    assert_eq!(
        Search::new(&grid, (0, 0)).dense().astar(is_goal, estimate).unwrap().cost,
        4 * STRAIGHT
    );
    assert_eq!(Check::new(&grid, (0, 0)).reversible().ranked().consistent(estimate).run(), Ok(8));
}

#[rstest]
#[case(Grid::parse(&MAP.replace(".@.", ".@")).err(), "line 6: 2 cells, but the width is 3")]
#[case(Grid::parse(&MAP.replace("..G\n", "")).err(), "2 rows follow")]
#[case(Grid::parse(&MAP.replace('@', "?")).err(), "line 6: '?' is not a kind of terrain")]
#[case(Pancakes::parse("1 2 2").err(), "number 3 is \"2\"")]
#[case(Tiles::new(2, 2).unwrap().parse("0 1 2").err(), "the board has 4 cells, not 3")]
#[case(cube::parse("R U3 F").err(), "turn 2 is \"U3\"")]
#[case(Hanoi::parse(3, "ABD").err(), "letter 3 is 'D'")]
#[case(RushHour::parse(&format!("oooooAA{}", "o".repeat(29))).err(), "piece A is not a line")]
fn bad_positions_are_explained(#[case] error: Option<puzzles::BadInput>, #[case] message: &str) {
    assert!(error.as_ref().is_some_and(|error| error.0.contains(message)), "{error:?}");
}

#[test]
fn damaged_positions_never_panic() {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut damage = |text: &str| -> String {
        let pick = |c| {
            if rng.u8(..20) == 0 {
                rng.choice("AoxB 09\né-".chars().collect::<Vec<_>>()).unwrap()
            } else {
                c
            }
        };
        text.chars().map(pick).collect()
    };
    let mut accepted = 0;
    for _ in 0..3000 {
        let verdicts = [
            Grid::parse(&damage(MAP)).is_ok(),
            Pancakes::parse(&damage("3 1 2 10 4 5 6 7 8 9")).is_ok(),
            Hanoi::parse(4, &damage("ABCDABCD")).is_ok(),
            RushHour::parse(&damage("IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM")).is_ok(),
        ];
        accepted += verdicts.into_iter().filter(|&is_ok| is_ok).count();
    }
    assert!((1..12_000).contains(&accepted));
}

#[rstest]
fn scrambles_are_read_whatever_ends_their_lines(#[values("\n", "\r\n", "\r")] end: &str) {
    let text = ["\u{feff}R U'", "", "F2", "R x"].join(end);
    let read: Vec<_> = puzzles::cube::scrambles(text.as_bytes())
        .map(|turns| turns.map(|turns| turns.len()))
        .collect();
    assert_eq!(read[..2], [Ok(2), Ok(1)]);
    assert_matches!(&read[2..], [Err(error)] if error.0.starts_with("line 4: turn 2 is \"x\""));
}
