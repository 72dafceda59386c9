//! Distance tables: Dijkstra's algorithm over a whole space, a level of equal cost at a time.

use std::collections::BTreeMap;

use foldhash::HashSet;
use num_traits::Zero;

use crate::direction::{Backward, Direction, Forward};
use crate::meter::Meter;
use crate::search::Held;
use crate::store::Numbering;
use crate::store::packed::Packed;
use crate::{Cost, Dense, Hashed, Limits, Path, Ranked, Reason, Reversible, Search, Side};
use crate::{StateSpace, Stats, Stopped, Store};

/// The cheapest cost between the search's starts and every state that they connect with.
///
/// With the dense store a table is one array: a byte a state while costs stay below 255, and as
/// many more bytes as larger costs or floats need.
///
/// ```
/// let table = search_core::from_fn(1, |&n| [n * 2 % 11, (n + 1) % 11]).distances().unwrap();
/// assert_eq!(table.distance(&9), Some(4));
/// assert_eq!(table.path(&9).unwrap().states, [1, 2, 4, 8, 9]);
/// assert_eq!(table.layers()[..3], [(0, 1), (1, 1), (2, 2)]);
/// ```
pub struct Distances<'a, S: StateSpace, K: Store<S> = Hashed> {
    space: Held<'a, S>,
    table: Table<S, K::Numbering>,
    side: Side,
    stats: Stats,
}

struct Table<S: StateSpace, N> {
    numbering: N,
    /// By number: the key of the cost plus one, or zero for a state not reached.
    cells: Packed,
    layers: Vec<(S::Cost, u64)>,
    starts: Vec<usize>,
}

/// The states that wait at one cost. Past a size, finding them by a scan of the cells is as fast
/// and needs no memory.
#[derive(Default)]
struct Level {
    numbers: Vec<usize>,
    needs_scan: bool,
}

impl<'a, S: StateSpace, K: Store<S>> Search<'a, S, K> {
    /// Tabulates the cost from the starts to every reachable state. Moves may be free.
    ///
    /// # Complexity
    /// Time is linear in the moves, times the logarithm of the distinct costs that wait at once.
    pub fn distances(self) -> Result<Distances<'a, S, K>, Box<Stopped<S>>> {
        self.tabulate::<Forward>()
    }

    /// Treats the starts as goals, and tabulates the cost to them from every state that has one.
    pub fn distances_backward(self) -> Result<Distances<'a, S, K>, Box<Stopped<S>>>
    where
        S: Reversible,
    {
        self.tabulate::<Backward>()
    }

    fn tabulate<D: Direction<S>>(mut self) -> Result<Distances<'a, S, K>, Box<Stopped<S>>> {
        let (space, starts, mut meter) = self.begin();
        match Table::fill::<D>(space, starts, &mut meter) {
            Ok(table) => {
                let stats = meter.final_stats();
                Ok(Distances { space: self.space, table, side: D::SIDE, stats })
            }
            Err(reason) => Err(meter.stop(reason)),
        }
    }
}

fn cell_of(cost: impl Cost) -> Option<u64> {
    u64::try_from(cost.key()).ok()?.checked_add(1)
}

fn cost_of<C: Cost>(cell: u64) -> Option<C> {
    cell.checked_sub(1).map(|key| C::from_key(key.into()))
}

impl<S: StateSpace, N: Numbering<S>> Table<S, N> {
    fn fill<D: Direction<S>>(
        space: &S,
        starts: &[S::State],
        meter: &mut Meter<'_, S>,
    ) -> Result<Self, Reason> {
        let (numbering, cells, layers) = Default::default();
        let mut table = Self { numbering, cells, layers, starts: Vec::new() };
        let mut levels: BTreeMap<u64, Level> = BTreeMap::new();
        let (mut successors, mut overflowed) = (Vec::new(), Vec::new());
        table.cells.extend_to(table.numbering.count(space), meter)?;
        for start in starts {
            if let Some(number) = table.relax(space, start.clone(), 1, None, meter)? {
                table.starts.push(number);
                meter.push(&mut levels.entry(1).or_default().numbers, number)?;
            }
        }

        while let Some((cell, Level { numbers: mut stack, needs_scan })) = levels.pop_first() {
            let g: S::Cost = cost_of(cell).expect("a waiting state has a cost");
            // States from `scanned` on are left to the scan, which has yet to pass them.
            let mut scanned = if needs_scan { 0 } else { usize::MAX };
            let mut count = 0;
            while let Some(number) = stack.pop().or_else(|| table.cells.scan(cell, &mut scanned)) {
                if table.cells.get(number) != cell {
                    continue;
                }
                meter.raise_bound(g)?;
                count += 1;
                let state = table.numbering.state(space, number);
                meter.expand(&state, D::SIDE)?;
                D::neighbours(space, &state, |next, cost| successors.push((next, cost)));
                for (next, cost) in successors.drain(..) {
                    meter.check_cost(&state, cost)?;
                    let Some(next_cell) = g.checked_sum(cost).and_then(cell_of) else {
                        meter.push(&mut overflowed, next)?;
                        continue;
                    };
                    let Some(next) = table.relax(space, next, next_cell, Some(number), meter)?
                    else {
                        continue;
                    };
                    if next_cell != cell {
                        levels.entry(next_cell).or_default().add(next, table.cells.len(), meter)?;
                    } else if next < scanned {
                        meter.push(&mut stack, next)?;
                    }
                }
            }
            meter.release(stack);
            if count > 0 {
                meter.push(&mut table.layers, (g, count))?;
            }
        }
        if overflowed.iter().any(|state| table.distance(space, state).is_none()) {
            return Err(Reason::CostOverflow);
        }
        Ok(table)
    }

    /// Lowers the cell of `state`, and returns its number, if `cell` is an improvement.
    #[inline(always)]
    fn relax(
        &mut self,
        space: &S,
        state: S::State,
        cell: u64,
        parent: Option<usize>,
        meter: &mut Meter<'_, S>,
    ) -> Result<Option<usize>, Reason> {
        let number = self.numbering.number(space, state, meter)?;
        if number >= self.cells.len() {
            self.cells.extend_to(number + 1, meter)?;
        }
        let known = self.cells.get(number);
        // Zero, for no cost yet, wraps to the greatest.
        if known.wrapping_sub(1) < cell {
            return Ok(None);
        }
        meter.stats.discovered += u64::from(known == 0);
        self.cells.set(number, cell, meter)?;
        self.numbering.link(number, parent.unwrap_or(number));
        Ok(Some(number))
    }

    #[inline]
    fn distance(&self, space: &S, state: &S::State) -> Option<S::Cost> {
        cost_of(self.cells.get(self.numbering.find(space, state)?))
    }
}

impl Level {
    #[inline]
    fn add<S: StateSpace>(
        &mut self,
        number: usize,
        cells: usize,
        meter: &mut Meter<'_, S>,
    ) -> Result<(), Reason> {
        if self.numbers.len() > cells / 256 + 64 {
            meter.release(std::mem::take(&mut self.numbers));
            self.needs_scan = true;
        }
        if self.needs_scan { Ok(()) } else { meter.push(&mut self.numbers, number) }
    }
}

impl<S: StateSpace, K: Store<S>> Distances<'_, S, K> {
    /// The cost from a start to `state` or, in a backward table, from `state` to a goal. `None`
    /// if there is no such path.
    #[inline]
    pub fn distance(&self, state: &S::State) -> Option<S::Cost> {
        self.table.distance(&self.space, state)
    }

    /// Each distance that occurs, in rising order, with its number of states.
    pub fn layers(&self) -> &[(S::Cost, u64)] {
        &self.table.layers
    }

    /// The states at the greatest distance.
    pub fn farthest(&self) -> impl Iterator<Item = S::State> {
        let cell = self.layers().last().and_then(|&(cost, _)| cell_of(cost));
        let mut scanned = 0;
        let numbers = std::iter::from_fn(move || self.table.cells.scan(cell?, &mut scanned));
        numbers.map(|number| self.table.numbering.state(&self.space, number))
    }

    /// The work that building the table took.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// The path along `numbers`, which lead from some state to one of the table's starts.
    fn path_along(&self, numbers: impl Iterator<Item = usize>) -> Path<S> {
        let mut states: Vec<_> =
            numbers.map(|n| self.table.numbering.state(&self.space, n)).collect();
        if self.side == Side::Forward {
            states.reverse();
        }
        // Summed in the other order, floats at the very top of their range could still overflow.
        Path::replay(&*self.space, states, &mut Meter::new(&Limits::new()))
            .unwrap_or_else(|reason| panic!("a tabulated path cannot be replayed: {reason}"))
    }
}

impl<S: StateSpace> Distances<'_, S, Hashed> {
    /// A cheapest path from a start to `state` or, in a backward table, from `state` to a goal.
    pub fn path(&self, state: &S::State) -> Option<Path<S>> {
        let numbering = &self.table.numbering;
        let parent = |&n: &usize| Some(numbering.parents[n] as usize).filter(|&parent| parent != n);
        Some(
            self.path_along(std::iter::successors(
                Some(numbering.find(&self.space, state)?),
                parent,
            )),
        )
    }
}

impl<S: Ranked + Reversible> Distances<'_, S, Dense> {
    /// A cheapest path from a start to `state` or, in a backward table, from `state` to a goal.
    /// A dense table keeps no parents, so this walks back along moves that keep the cost exact.
    pub fn path(&self, state: &S::State) -> Option<Path<S>> {
        let space = &*self.space;
        self.distance(state)?;
        let mut trail = vec![space.rank(state) as usize];
        // Free moves can lead in circles or astray, so the walk must be able to back up.
        let mut visited: HashSet<usize> = trail.iter().copied().collect();
        loop {
            let &number = trail.last().expect("`predecessors` does not mirror `successors`");
            let state = space.unrank(number as u64);
            let here = self.distance(&state);
            if here == Some(Zero::zero()) && self.table.starts.contains(&number) {
                return Some(self.path_along(trail.into_iter()));
            }
            let mut step = None;
            let consider = |other: S::State, cost: S::Cost| {
                let is_exact = self.distance(&other).and_then(|g| g.checked_sum(cost)) == here;
                if step.is_none() && is_exact && visited.insert(space.rank(&other) as usize) {
                    step = Some(space.rank(&other) as usize);
                }
            };
            match self.side {
                Side::Forward => Backward::neighbours(space, &state, consider),
                Side::Backward => Forward::neighbours(space, &state, consider),
            }
            match step {
                Some(nearer) => trail.push(nearer),
                None => drop(trail.pop()),
            }
        }
    }
}
