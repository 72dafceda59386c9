//! Dense tables whose moves cost 0 or 1, against the textbook's double-ended queue.

use std::collections::VecDeque;

use rstest::rstest;
use search_core::{Ranked, Reason, Search, StateSpace};

use crate::models::{Graph, seeds};

/// Cells on a ring, joined to those at fixed steps either way. Each join has a cost of its own.
struct Ring {
    steps: Vec<usize>,
    costs: Vec<Vec<u16>>,
}

impl Ring {
    fn random(rng: &mut fastrand::Rng, cells: usize, steps: &[usize]) -> Self {
        let paid = rng.u8(100..);
        let cost = |_| steps.iter().map(|_| u16::from(rng.u8(..) < paid)).collect();
        let mut costs: Vec<Vec<_>> = (0..cells).map(cost).collect();
        costs[0][0] = 0;
        Self { steps: steps.to_vec(), costs }
    }

    fn reference(&self) -> Vec<u16> {
        let (mut best, mut queue) = (vec![u16::MAX; self.costs.len()], VecDeque::from([(0, 0)]));
        while let Some((cell, so_far)) = queue.pop_front() {
            if so_far < best[cell] {
                best[cell] = so_far;
                self.successors(&cell, |(), next, cost| match cost {
                    0 => queue.push_front((next, so_far)),
                    _ => queue.push_back((next, so_far + cost)),
                });
            }
        }
        best
    }
}

impl StateSpace for Ring {
    type State = usize;
    type Move = ();
    type Cost = u16;

    fn successors(&self, &cell: &usize, mut emit: impl FnMut((), usize, u16)) {
        let cells = self.costs.len();
        for (nth, step) in self.steps.iter().enumerate() {
            let behind = (cell + cells - step) % cells;
            emit((), (cell + step) % cells, self.costs[cell][nth]);
            emit((), behind, self.costs[behind][nth]);
        }
    }
}

impl Ranked for Ring {
    fn rank_count(&self) -> u64 {
        self.costs.len() as u64
    }
    fn rank(&self, &cell: &usize) -> u64 {
        cell as u64
    }
    fn unrank(&self, rank: u64) -> usize {
        rank as usize
    }
}

#[rstest]
#[case::thin_and_deep(3000, &[1])]
#[case::wide(70_000, &[1, 37, 1201, 20_011])]
fn each_state_is_expanded_once_and_gets_its_cost(
    #[case] cells: usize,
    #[case] steps: &[usize],
    #[values(1, 2)] threads: usize,
) {
    for mut rng in seeds(3) {
        let ring = Ring::random(&mut rng, cells, steps);
        let (truth, search) =
            (ring.reference(), || Search::new(&ring, 0).symmetric().dense().threads(threads));
        let count = |cost| truth.iter().filter(|&&other| other == cost).count() as u64;
        let layers: Vec<_> =
            (0..).map(|cost| (cost, count(cost))).take_while(|l| l.1 > 0).collect();
        let table = search().distances().unwrap();
        assert!((0..cells).all(|cell| table.distance(&cell) == Some(truth[cell])));
        assert_eq!((table.layers(), table.beyond()), (&layers[..], None));
        assert_eq!([table.stats().expanded, table.stats().discovered], [cells as u64; 2]);

        let most = rng.usize(..layers.len());
        let near = search().distances_within(most as u16).unwrap();
        assert_eq!(near.layers(), &layers[..=most]);
        assert_eq!(near.beyond(), layers.get(most + 1).map(|layer| layer.0));
        assert_eq!(near.iter().count(), truth.iter().filter(|&&cost| cost <= most as u16).count());
    }
}

#[test]
fn a_dearer_move_is_noticed_however_far_it_is() {
    let mut ring = Ring::random(&mut fastrand::Rng::with_seed(1), 900, &[1]);
    (ring.costs[300][0], ring.costs[600][0]) = (2, 5);
    let table = Search::new(&ring, 0).dense().distances().unwrap();
    assert!((0..900).map(|cell| table.distance(&cell).unwrap()).eq(ring.reference()));
}

#[rstest]
#[case(255, Ok(Some(255)))]
#[case(256, Err(Reason::CostOverflow))]
fn the_greatest_cost_is_the_last_that_fits(
    #[case] paid: usize,
    #[case] expected: Result<Option<u8>, Reason>,
) {
    let chain = (0..=paid).map(|node| (node, node + 1, u8::from(node > 0))).collect::<Vec<_>>();
    let graph = Graph::new(paid + 2, &chain);
    let table = Search::new(&graph, 0).dense().distances();
    assert_eq!(
        table.map(|table| table.distance(&(paid + 1))).map_err(|stop| stop.reason),
        expected
    );
}
