//! A table with a cell for every rank. A cell holds the key of the cost plus one, or zero for a
//! state that was not reached.

use num_traits::zero;

use super::cells::{self, Cells};
use super::{Filled, Summary, Table, fill_by_cost, fill_by_depth, free_moves, tentatively};
use crate::answer::run::Run;
use crate::budget::Budget;
use crate::budget::reason::Reason;
use crate::flood::ranks::{NoKernel, RankFlood};
use crate::flood::{Flood, Keep, Terms};
use crate::registry::dense::Ranks;
use crate::space::cost::{Cost, from_key, is_primitive, key, max};
use crate::space::direction::Direction;
use crate::space::{Ranked, checked_rank};
use crate::tree::{ArrivalIn, Change, Labels, StoredId, WaitingIn};

/// Cells for depths and for other costs start this narrow, and widen when a cost calls for it.
const DEPTH_BITS: usize = 4;
pub const COST_BITS: usize = 8;

/// Once more than one cell in this many is set, every page of a table is likely to be used.
const SPARSE: u64 = 4096;

#[derive(Default)]
pub struct DenseTable {
    pub cells: Cells,
    /// How many cells a search by cost has set.
    pub reached: usize,
}

#[inline(always)]
pub fn cost_of<C: Cost>(cell: u128) -> Option<C> {
    cell.checked_sub(1).map(from_key)
}

/// Sets the cell of each state in the flood's newest layer to `value`.
pub fn record_layer<S: Ranked>(
    cells: &mut Cells,
    flood: &RankFlood<NoKernel>,
    value: u128,
    terms: &Terms<S>,
    run: &mut Run<'_, S>,
) -> Result<(), Reason> {
    cells.fit(value, run.budget())?;
    if Flood::<S>::layer_len(flood) > cells.len() as u64 / SPARSE {
        cells.expect_full_use();
    }
    let bits = cells.bits();
    let write = move |bytes: &mut [u8], index| cells::write(bytes, bits, index, value);
    flood.write_layer((cells.bytes_mut(), bits), write, terms.team.as_ref(), run)
}

/// Fills cells of this many `bits` by a flood, with the value that `cell_at` gives for each depth.
pub fn flood_cells<S: Ranked, D: Direction<S>>(
    (bits, cell_at): (usize, fn(u64) -> u128),
    within: Option<S::Cost>,
    terms: &Terms<S>,
    run: &mut Run<'_, S>,
) -> Result<Option<Filled<Cells, S>>, Reason> {
    let (ranks, mut table) = (run.space.rank_count(), None);
    let record = |flood: &RankFlood<NoKernel>, run: &mut Run<'_, S>| {
        let cells = match &mut table {
            Some(cells) => cells,
            None => table.insert(Cells::new(ranks, bits, run.budget())?),
        };
        record_layer(cells, flood, cell_at(Flood::<S>::depth(flood)), terms, run)
    };
    let flood = &mut RankFlood::default();
    let Some(summary) = fill_by_depth::<S, _, D>(flood, (within, Keep::Layer), record, terms, run)?
    else {
        return Ok(None);
    };
    Ok(Some((table.map_or_else(|| Cells::new(ranks, bits, run.budget()), Ok)?, summary)))
}

impl<S: Ranked> Table<S> for DenseTable {
    fn fill<D: Direction<S>>(
        within: Option<S::Cost>,
        terms: &Terms<S>,
        run: &mut Run<'_, S>,
    ) -> Result<(Self, Summary<S::Cost>), Reason> {
        if !is_primitive::<S::Cost>() {
            return Err(Reason::NeedsPrimitiveCost);
        }
        let by_depth = |run: &mut Run<'_, S>| {
            flood_cells::<S, D>((DEPTH_BITS, |depth| u128::from(depth) + 1), within, terms, run)
        };
        let flooded = match tentatively(run, by_depth)? {
            None => tentatively(run, |run| free_moves::fill::<S, D>(within, terms, run))?,
            flooded => flooded,
        };
        if let Some((cells, summary)) = flooded {
            return Ok((Self { cells, reached: 0 }, summary));
        }
        fill_by_cost::<S, Self, D>(within, run)
            .map(|(search, summary)| (search.tree.labels, summary))
    }

    #[inline(always)]
    fn cost(&self, space: &S, state: &S::State) -> Option<S::Cost> {
        cost_of(self.cells.get(checked_rank(space, state) as usize))
    }

    fn entries<'a>(
        &'a self,
        space: &'a S,
        is_wanted: impl Fn(S::Cost) -> bool + Copy + 'a,
    ) -> impl Iterator<Item = (S::State, S::Cost)> + 'a {
        let costs = self.cells.entries().filter_map(|(rank, cell)| Some((rank, cost_of(cell)?)));
        costs
            .filter(move |entry| is_wanted(entry.1))
            .map(|(rank, cost)| (space.unrank(rank as u64), cost))
    }
}

/// A rank in six bytes, which keeps the open list small and is enough for any table that fits.
impl StoredId for [u16; 3] {
    #[inline(always)]
    fn from_id(id: usize) -> Self {
        [id as u16, (id >> 16) as u16, (id as u64 >> 32) as u16]
    }

    #[inline(always)]
    fn id(self) -> usize {
        (u64::from(self[0]) | u64::from(self[1]) << 16 | u64::from(self[2]) << 32) as usize
    }
}

impl<S: Ranked> Labels<S> for DenseTable {
    type Registry = Ranks;
    type Id = [u16; 3];

    fn reset(&mut self, space: &S, budget: &Budget<'_>) -> Result<(), Reason> {
        Cells::new(space.rank_count(), COST_BITS, budget).map(|cells| self.cells = cells)
    }

    #[inline]
    fn reserve(
        &mut self,
        _: usize,
        waiting: &[WaitingIn<S>],
        budget: &Budget<'_>,
    ) -> Result<(), Reason> {
        let greatest = key(waiting.iter().map(|waiting| waiting.arrival.g).fold(zero(), max));
        self.cells.fit(greatest.checked_add(1).ok_or(Reason::CostOverflow)?, budget)
    }

    #[inline(always)]
    fn relax(
        &mut self,
        id: usize,
        _: bool,
        arrival: ArrivalIn<S>,
        _: bool,
        _: &Budget<'_>,
    ) -> Change {
        let known = self.cells.get(id);
        if cost_of::<S::Cost>(known).is_some_and(|cost| cost <= arrival.g) {
            return Change::None;
        }
        self.cells.set(id, key(arrival.g) + 1);
        if known != 0 {
            return Change::Cheaper;
        }
        self.reached += 1;
        if self.reached == self.cells.len() / SPARSE as usize {
            self.cells.expect_full_use();
        }
        Change::First
    }

    #[inline(always)]
    fn cost(&self, id: usize) -> S::Cost {
        from_key(self.cells.get(id).wrapping_sub(1))
    }

    fn is_reached(&self, id: usize) -> bool {
        self.cells.get(id) != 0
    }

    #[inline(always)]
    fn prefetch(&self, id: usize) {
        self.cells.prefetch(id);
    }
}
