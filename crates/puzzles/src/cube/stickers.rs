//! The cube as a permutation of its 48 moving stickers. Turns and symmetries come from its geometry.
//! This is slow, and serves to fill the move tables.

use std::sync::LazyLock;

use itertools::{Itertools, iproduct};
use search_core::permutation;

/// The axes, in the order in which faces are numbered: up, right and front.
const AXES: [usize; 3] = [0, 1, 2];
/// Stickers `2e` and `2e + 1` are those of edge `e`. Three for each corner follow.
const CORNERS_FROM: usize = 24;
/// The edges from this one on lie between the up and down faces.
pub const SLICE_FROM: usize = 8;

/// A sticker's place: its piece's position, and the axis along which it faces.
type Place = ([i8; 3], usize);

/// Each piece's first sticker faces up or down if one does, and else front or back. A corner's
/// others follow it round in the same sense on every corner.
static PLACES: LazyLock<Vec<Place>> = LazyLock::new(|| {
    let signs = || iproduct!([1, -1], [1, -1]);
    let edges = [(0, 1), (0, 2), (2, 1)].into_iter().flat_map(|(first, second)| {
        signs().flat_map(move |(a, b)| {
            let mut position = [0; 3];
            (position[first], position[second]) = (a, b);
            [(position, first), (position, second)]
        })
    });
    let corners = iproduct!([1, -1], signs()).flat_map(|(a, (b, c))| {
        (if a * b * c > 0 { [0, 1, 2] } else { [0, 2, 1] }).map(|axis| ([a, b, c], axis))
    });
    edges.chain(corners).collect()
});

/// For each place, the place from which its sticker has come.
#[derive(Clone, Copy, PartialEq)]
pub struct Stickers(pub [u8; 48]);

impl Stickers {
    pub fn solved() -> Self {
        Self(std::array::from_fn(|place| place as u8))
    }

    /// Moves the pieces that `is_moved` takes, so that `axes[i]` becomes axis `i`, times `signs[i]`.
    fn transform(axes: [usize; 3], signs: [i8; 3], is_moved: impl Fn([i8; 3]) -> bool) -> Self {
        let mut moved = Self::solved();
        for (from, &(position, facing)) in
            PLACES.iter().enumerate().filter(|(_, place)| is_moved(place.0))
        {
            let image = (
                AXES.map(|axis| signs[axis] * position[axes[axis]]),
                axes.iter().position(|&axis| axis == facing),
            );
            let to =
                PLACES.iter().position(|&(position, facing)| (position, Some(facing)) == image);
            moved.0[to.expect("the cube turns onto itself")] = from as u8;
        }
        moved
    }

    /// The 18 face turns: for U, R, F, D, L and B, a clockwise, a half and an anticlockwise turn.
    pub fn turns() -> [Self; 18] {
        std::array::from_fn(|turn| {
            let (axis, side) = (turn / 3 % 3, if turn < 9 { 1 } else { -1 });
            // Seen from outside, U takes F to L, R takes U to B, and F takes R to D.
            let (a, b, mut axes, mut signs) = ((axis + 1) % 3, (axis + 2) % 3, AXES, [1; 3]);
            axes.swap(a, b);
            signs[if side > 0 { a } else { b }] = -1;
            let quarter = Self::transform(axes, signs, |position| position[axis] == side);
            (0..turn % 3).fold(quarter, |turned, _| turned.then(&quarter))
        })
    }

    /// The 16 rotations and reflections that keep the up-down axis, the identity first.
    pub fn symmetries() -> Vec<Self> {
        let all = iproduct!([[0, 1, 2], [0, 2, 1]], [1, -1], [1, -1], [1, -1]);
        all.map(|(axes, a, b, c)| Self::transform(axes, [a, b, c], |_| true)).collect()
    }

    /// The three rotations that put each axis in the place of the up-down one.
    pub fn viewpoints() -> [Self; 3] {
        AXES.map(|first| Self::transform(AXES.map(|axis| (first + axis) % 3), [1; 3], |_| true))
    }

    pub fn then(&self, next: &Self) -> Self {
        Self(next.0.map(|from| self.0[usize::from(from)]))
    }

    /// This position as it looks once the whole cube is moved by `symmetry`, whose inverse is `undo`.
    #[inline]
    pub fn seen_through(&self, symmetry: &Self, undo: &Self) -> Self {
        Self(symmetry.0.map(|from| undo.0[usize::from(self.0[usize::from(from)])]))
    }

    pub fn inverse(&self) -> Self {
        let mut inverse = *self;
        (0..).zip(self.0).for_each(|(to, from)| inverse.0[usize::from(from)] = to);
        inverse
    }

    fn corners(&self) -> impl Iterator<Item = u8> {
        self.0[CORNERS_FROM..].iter().step_by(3).map(|sticker| sticker - CORNERS_FROM as u8)
    }

    fn edges(&self) -> impl DoubleEndedIterator<Item = u8> {
        self.0[..CORNERS_FROM].iter().step_by(2).copied()
    }

    /// How seven corners are twisted, below 2187. The eighth follows from them.
    pub fn twist(&self) -> u16 {
        self.corners().take(7).fold(0, |twist, sticker| 3 * twist + u16::from(sticker % 3))
    }

    /// How eleven edges are flipped, below 2048. The twelfth follows from them.
    pub fn flip(&self) -> u16 {
        self.edges().rev().skip(1).fold(0, |flip, sticker| 2 * flip + u16::from(sticker % 2))
    }

    /// The same edges in the same places, with another [`flip`](Self::flip).
    pub fn with_flip(mut self, flip: u16) -> Self {
        let all = flip | (flip.count_ones() as u16 % 2) << 11;
        for (edge, stickers) in self.0[..CORNERS_FROM].chunks_mut(2).enumerate() {
            stickers[0] = stickers[0] & !1 | (all >> edge & 1) as u8;
            stickers[1] = stickers[0] ^ 1;
        }
        self
    }

    /// Where the corners are, below 40,320.
    pub fn corner_order(&self) -> u16 {
        permutation::rank(
            8,
            &self.corners().map(|sticker| sticker / 3).collect_array::<8>().expect("eight corners"),
        ) as u16
    }

    /// A bit for each place that holds an edge of the middle slice.
    pub fn slice_places(&self) -> u16 {
        self.edges().rev().fold(0, |places, sticker| {
            2 * places + u16::from(usize::from(sticker) >= 2 * SLICE_FROM)
        })
    }

    /// Where the four edges of the middle slice are, below 11,880: 24 times the rank of their
    /// places, plus the rank of their order.
    pub fn slice(&self) -> u16 {
        let order = self.edges().filter_map(|sticker| (sticker / 2).checked_sub(SLICE_FROM as u8));
        let places = search_core::combination::rank(self.slice_places().into());
        (24 * places + permutation::rank(4, &order.collect_array::<4>().expect("four edges")))
            as u16
    }
}

/// A part of the position that every turn acts on by itself, as a number.
pub struct Coordinate {
    /// For each value, a position that has it.
    pub examples: Vec<Stickers>,
    /// For each value, what each turn makes of it.
    pub moves: Vec<[u16; 18]>,
}

impl Coordinate {
    /// Tabulates the coordinate that `read` gives, which has `count` values.
    pub fn new(count: usize, read: fn(&Stickers) -> u16) -> Self {
        let (turns, mut waiting) = (Stickers::turns(), vec![Stickers::solved()]);
        let (mut examples, mut moves) = (vec![None; count], vec![[0; 18]; count]);
        examples[usize::from(read(&waiting[0]))] = Some(waiting[0]);
        while let Some(position) = waiting.pop() {
            moves[usize::from(read(&position))] = turns.each_ref().map(|turn| {
                let next = position.then(turn);
                let value = read(&next);
                if examples[usize::from(value)].is_none() {
                    examples[usize::from(value)] = Some(next);
                    waiting.push(next);
                }
                value
            });
        }
        Self {
            examples: examples
                .into_iter()
                .map(|example| example.expect("every value occurs"))
                .collect(),
            moves,
        }
    }
}
