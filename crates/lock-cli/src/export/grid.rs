//! Gives every code a place on a page: the last wheels make a block, and each earlier wheel
//! repeats what is there so far, across or down. The start is in the middle.

use std::f64::consts::TAU;

use itertools::Itertools;
use lock_puzzle::{Code, Wheels};
use search_core::StateSpace;
use search_graph::petgraph::EdgeType;
use search_graph::{Picture, Route};

use super::MAX_LABELLED;

pub type Point = (f64, f64);

/// A lone wheel up to this size is drawn as the ring that it is.
const MAX_RING: u64 = 36;
const MAX_AXIS_LABELS: u64 = 24;

pub struct Grid<'a> {
    wheels: &'a Wheels,
    /// One for each wheel, from left to right.
    levels: Vec<Level>,
    /// For each wheel, the positions that are laid out, in order.
    shown: Vec<Vec<u32>>,
    /// Where each wheel starts.
    start: Vec<u32>,
    /// The width and height, in cells.
    pub size: Point,
    pub is_labelled: bool,
    is_ring: bool,
}

/// How one wheel repeats the block of the wheels after it.
#[derive(Clone, Copy)]
struct Level {
    /// How many of the wheel's positions are laid out.
    radix: u64,
    /// 1 for a wheel that runs down, the radix for one that runs across, else it is folded.
    columns: u64,
    block: Point,
    step: Point,
}

impl Level {
    /// A folded wheel snakes, so that neighbours stay side by side.
    fn offset(&self, slot: u64) -> Point {
        let (row, along) = (slot / self.columns, slot % self.columns);
        let column = if row.is_multiple_of(2) { along } else { self.columns - 1 - along };
        (column as f64 * self.step.0, row as f64 * self.step.1)
    }

    fn rows(&self) -> u64 {
        self.radix.div_ceil(self.columns)
    }

    fn is_folded(&self) -> bool {
        self.columns > 1 && self.rows() > 1
    }
}

impl<'a> Grid<'a> {
    /// The whole lock, which must be small enough to draw.
    pub fn new(wheels: &'a Wheels, start: &Code) -> Self {
        let count = wheels.state_count().expect("the lock was checked against the node limit");
        let is_ring = (3..=MAX_RING).contains(&count) && wheels.radices().contains(&(count as u32));
        let shown = wheels.radices().iter().map(|&radix| (0..radix).collect()).collect();
        Self::showing(wheels, start, shown, (count <= MAX_LABELLED as u64, is_ring))
    }

    /// Only the positions that occur in `codes`, unless those make more than `most` cells.
    pub fn around<'c>(
        wheels: &'a Wheels,
        start: &Code,
        codes: impl Iterator<Item = &'c Code>,
        most: u64,
    ) -> Option<Self> {
        let mut shown = vec![foldhash::HashSet::default(); wheels.radices().len()];
        for code in codes {
            shown
                .iter_mut()
                .zip(wheels.positions(code))
                .for_each(|(shown, position)| _ = shown.insert(position));
        }
        shown.iter().try_fold(1u64, |cells, shown| {
            Some(cells * shown.len() as u64).filter(|&cells| cells <= most)
        })?;
        Some(Self::showing(
            wheels,
            start,
            shown.into_iter().map(Vec::from_iter).collect(),
            (false, false),
        ))
    }

    fn showing(
        wheels: &'a Wheels,
        start: &Code,
        mut shown: Vec<Vec<u32>>,
        (is_labelled, is_ring): (bool, bool),
    ) -> Self {
        let (start, count) = (
            wheels.positions(start).collect_vec(),
            shown.iter().map(|shown| shown.len() as u64).product(),
        );
        for (shown, &radix, &start) in itertools::izip!(&mut shown, wheels.radices(), &start) {
            shown.sort_unstable_by_key(|&position| centred(position, start, radix));
        }
        let (mut size, mut gaps, mut outer) = ((1.0f64, 1.0f64), (0.0f64, 0.0f64), count);
        let mut levels = Vec::new();
        for radix in shown.iter().rev().map(|shown| shown.len() as u64) {
            outer /= radix;
            // A wheel that would stretch the page past any mending by the others is folded.
            let stretch = size.0.min(size.1) * radix as f64 / (size.0.max(size.1) * outer as f64);
            let columns = if stretch > 3.5 && radix > 3 && count > 40 {
                ((radix as f64 * size.1 / size.0).sqrt().ceil() as u64).clamp(2, radix - 1)
            } else if size.0 <= size.1 {
                radix
            } else {
                1
            };
            let mut level =
                Level { radix, columns, block: size, step: (size.0 + gaps.0, size.1 + gaps.1) };
            if level.is_folded() && size != (1.0, 1.0) {
                // Room for a caption over each block.
                level.step.1 += if is_labelled { 0.3 } else { 1.5 + size.1 / 12.0 };
            }
            let widen = if is_labelled { 0.6 } else { (radix as f64 / 10.0).clamp(0.3, 0.8) };
            if columns > 1 {
                (size.0, gaps.0) = (size.0 + (columns - 1) as f64 * level.step.0, gaps.0 + widen);
            }
            if level.rows() > 1 {
                (size.1, gaps.1) =
                    (size.1 + (level.rows() - 1) as f64 * level.step.1, gaps.1 + widen);
            }
            levels.push(level);
        }
        levels.reverse();
        if is_ring {
            size = (2.0 * ring_radius(count) + 1.0, 2.0 * ring_radius(count) + 1.0);
        }
        Self { wheels, levels, shown, start, size, is_labelled, is_ring }
    }

    pub fn position(&self, code: &Code) -> Point {
        let slots = self.levels.iter().zip(self.wheels.positions(code).enumerate());
        slots.filter(|(level, _)| level.radix > 1).fold(
            (0.0, 0.0),
            |(x, y), (level, (wheel, position))| {
                let order = |&position: &u32| {
                    centred(position, self.start[wheel], self.wheels.radices()[wheel])
                };
                let slot = self.shown[wheel]
                    .partition_point(|other| order(other) < order(&position))
                    as u64;
                if self.is_ring {
                    let turned = slot as f64 - ((level.radix - 1) / 2) as f64;
                    let ((sin, cos), radius) =
                        ((TAU * turned / level.radix as f64).sin_cos(), ring_radius(level.radix));
                    return (radius * (1.0 + sin), radius * (1.0 - cos));
                }
                (x + level.offset(slot).0, y + level.offset(slot).1)
            },
        )
    }

    /// Turns within a block are drawn. Those between blocks would bury all but a tiny picture.
    pub fn route(&self, from: &Code, to: &Code) -> Route {
        if !self.is_labelled {
            return Route::Hidden;
        }
        let mut positions = self.wheels.positions(from).zip(self.wheels.positions(to));
        let level = self.levels[positions.position(|(a, b)| a != b).expect("a turn moves a wheel")];
        let (a, b) = (self.position(from), self.position(to));
        let is_innermost =
            if level.columns > 1 { level.block.0 == 1.0 } else { level.block.1 == 1.0 };
        match () {
            () if self.is_ring || (a.0 - b.0).hypot(a.1 - b.1) < 1.01 => Route::Straight,
            () if is_innermost && !level.is_folded() => Route::Wrap,
            () if self.wheels.state_count() <= Some(32) => Route::Arc,
            () => Route::Hidden,
        }
    }

    /// Labels the outermost wheels of a heat map.
    pub fn add_axes<'p, S: StateSpace, Ty: EdgeType>(
        &self,
        mut picture: Picture<'p, S, Ty>,
    ) -> Picture<'p, S, Ty> {
        let turning = || {
            self.levels.iter().enumerate().filter(|(_, level)| level.radix > 1 && !self.is_labelled)
        };
        let across = turning().find(|(_, level)| level.columns > 1);
        let down =
            turning().find(|(_, level)| level.rows() > 1).filter(|(_, level)| !level.is_folded());
        let margin = 1.0 + self.size.0.max(self.size.1) / 60.0;
        for (wheel, level) in across.into_iter().chain(down) {
            let is_strip = level.is_folded() && level.block == (1.0, 1.0);
            let every = match () {
                () if is_strip => 2 * level.columns * level.rows().div_ceil(2 * MAX_AXIS_LABELS),
                () if level.is_folded() => level.radix.div_ceil(150),
                () => level
                    .radix
                    .div_ceil(MAX_AXIS_LABELS)
                    .max(if level.block.0.min(level.block.1) < 2.0 { 2 } else { 1 }),
            };
            for slot in (0..level.radix).step_by(every as usize) {
                let (x, y) = level.offset(slot);
                let middle = (x + (level.block.0 - 1.0) / 2.0, y + (level.block.1 - 1.0) / 2.0);
                let at = match () {
                    () if is_strip || level.columns == 1 => (-1.0 - 1.2 * margin, middle.1),
                    () if level.is_folded() => (middle.0, y - 1.4 - level.block.1 / 24.0),
                    () => (middle.0, -margin),
                };
                picture =
                    picture.caption(at, self.pattern(wheel, self.shown[wheel][slot as usize]), 1.0);
            }
        }
        picture
    }

    /// One wheel's symbol, among dots for the others where that is short: `·6··`.
    fn pattern(&self, wheel: usize, position: u32) -> String {
        let (symbol, count) = (self.wheels.symbol(position), self.levels.len());
        if count > 6 || self.wheels.format(&self.wheels.zero()).contains('-') {
            return symbol;
        }
        format!("{}{symbol}{}", "·".repeat(wheel), "·".repeat(count - wheel - 1))
    }

    /// Says which wheels run which way.
    pub fn explain(&self) -> Option<String> {
        let list = |way| {
            self.levels
                .iter()
                .positions(|level| (level.columns > 1, level.rows() > 1) == way)
                .map(|wheel| wheel + 1)
                .collect_vec()
        };
        let ways = [
            ("snaking", list((true, true))),
            ("across", list((true, false))),
            ("down", list((false, true))),
        ];
        let is_nested = ways.iter().any(|(_, wheels)| wheels.len() > 1);
        let phrase = |(way, wheels): &(&str, Vec<usize>)| {
            format!(
                "{way}: wheel{} {}",
                if wheels.len() > 1 { "s" } else { "" },
                wheels.iter().join(", ")
            )
        };
        let ways = ways.iter().filter(|way| !way.1.is_empty()).map(phrase).join("; ");
        (!self.is_ring && !ways.is_empty())
            .then(|| ways + if is_nested { " (from blocks to cells)" } else { "" })
    }
}

/// Where a position stands among all of its wheel's, with the start in the middle.
fn centred(position: u32, start: u32, radix: u32) -> u64 {
    let radix = u64::from(radix);
    (u64::from(position) + radix + (radix - 1) / 2 - u64::from(start)) % radix
}

fn ring_radius(count: u64) -> f64 {
    (1.15 * count as f64 / TAU).max(0.8)
}
