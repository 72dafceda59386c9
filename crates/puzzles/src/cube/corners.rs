//! The cube's eight corners alone: 88,179,840 positions.

use search_core::{Ranked, StateSpace, Symmetric};

use super::stickers::{Coordinate, Stickers};

const TWISTS: u64 = 2187;

/// A state is the order of the corners and their twist. A move is the number of a face turn.
#[derive(Clone, Debug)]
pub struct Corners {
    orders: Vec<[u16; 18]>,
    twists: Vec<[u16; 18]>,
}

impl Corners {
    /// Every corner at home.
    pub const SOLVED: (u16, u16) = (0, 0);

    /// Fills the two move tables.
    #[expect(clippy::new_without_default, reason = "this takes a while")]
    pub fn new() -> Self {
        let orders = Coordinate::new(40_320, Stickers::corner_order).moves;
        Self { orders, twists: Coordinate::new(TWISTS as usize, Stickers::twist).moves }
    }
}

impl StateSpace for Corners {
    type State = (u16, u16);
    type Move = usize;
    type Cost = u8;

    #[inline]
    fn successors(
        &self,
        &(order, twist): &(u16, u16),
        mut emit: impl FnMut(usize, (u16, u16), u8),
    ) {
        let (orders, twists) = (&self.orders[usize::from(order)], &self.twists[usize::from(twist)]);
        for turn in 0..18 {
            emit(turn, (orders[turn], twists[turn]), 1);
        }
    }
}

impl Symmetric for Corners {}

impl Ranked for Corners {
    #[inline]
    fn rank_count(&self) -> u64 {
        40_320 * TWISTS
    }

    #[inline]
    fn rank(&self, &(order, twist): &(u16, u16)) -> u64 {
        u64::from(order) * TWISTS + u64::from(twist)
    }

    #[inline]
    fn unrank(&self, rank: u64) -> (u16, u16) {
        ((rank / TWISTS) as u16, (rank % TWISTS) as u16)
    }
}
