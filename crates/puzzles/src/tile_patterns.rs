//! Additive pattern databases for sliding tiles (Korf and Felner), as a guide for IDA*.
//!
//! The tiles are split into groups. A table gives the moves that a group's own tiles need, were the
//! others not there, so the groups' distances add up. On a square board the mirror image is as far
//! from the goal, and is looked up too.

use std::path::Path;

use search_core::{Guide, Ranked, Residues, Search, StateSpace, TableError, Undoable, permutation};

use crate::nibbles::{pack, unpack};
use crate::tiles::{Tiles, blank};

/// Up to this many tiles, their cells are the rank as they stand. That leaves ranks unused, but
/// takes no time.
const UNPACKED_TILES: usize = 6;

/// How the tiles of a 4x4 board are grouped. Smaller boards get groups of up to six.
#[derive(Clone, Copy, Debug)]
pub enum Size {
    /// Groups of six, six and three. The tables take 8 MB, and are built in about a second.
    Small,
    /// Groups of seven and eight. The tables take 144 MB, and are worth saving.
    Large,
}

/// One group of tiles, as a cell in each nibble. A tile may slide into any cell that the group
/// leaves free.
#[derive(Debug)]
struct Pattern {
    size: usize,
    cells: usize,
    /// For each cell, a bit for each cell beside it.
    neighbours: [u16; 16],
    ranks: u64,
}

impl StateSpace for Pattern {
    type State = u64;
    type Move = ();
    type Cost = u8;

    #[inline]
    fn successors(&self, &cells: &u64, mut emit: impl FnMut((), u64, u8)) {
        let tiles = &unpack(cells)[..self.size];
        let taken = tiles.iter().fold(0, |taken, cell| taken | 1 << cell);
        for (slot, &from) in tiles.iter().enumerate() {
            let mut free = self.neighbours[usize::from(from % 16)] & !taken;
            while free != 0 {
                emit(
                    (),
                    cells ^ u64::from(u32::from(from) ^ free.trailing_zeros()) << (4 * slot),
                    1,
                );
                free &= free - 1;
            }
        }
    }
}

impl Ranked for Pattern {
    #[inline]
    fn rank_count(&self) -> u64 {
        self.ranks
    }

    #[inline(always)]
    fn rank(&self, &cells: &u64) -> u64 {
        match self.size {
            ..=UNPACKED_TILES => cells,
            // With a constant length the loop over the tiles is unrolled.
            7 => permutation::rank(16, &unpack(cells)[..7]),
            _ => permutation::rank(16, &unpack(cells)[..8]),
        }
    }

    #[inline]
    fn unrank(&self, rank: u64) -> u64 {
        if self.size <= UNPACKED_TILES {
            return rank;
        }
        let mut tiles = [0; 8];
        permutation::unrank(self.cells, rank, &mut tiles[..self.size]);
        pack(&tiles)
    }
}

#[derive(Debug)]
struct Group {
    table: Residues<'static, Undoable<'static, Pattern>>,
    /// Where the group's nibbles lie among those of all tiles.
    shift: usize,
    mask: u64,
}

/// The tables for one board, and the guide that reads them.
#[derive(Debug)]
pub struct Patterns {
    groups: Vec<Group>,
    goal: u64,
    /// For the board and for its mirror image: each cell's image, and each tile's slot and group.
    cell_images: [[u8; 16]; 2],
    slots: [[(u8, u8); 16]; 2],
}

/// The board and its mirror image, each as a cell for every slot and a distance for every group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Memo {
    cells: [u64; 2],
    distances: [[u8; 4]; 2],
    /// The group whose tile has just moved, and the entry for it that is being fetched.
    moved: [u8; 2],
    ranks: [u32; 2],
}

impl Patterns {
    /// Builds the tables, or keeps them in `folder` for the next time.
    pub fn new(
        tiles: &Tiles,
        size: Size,
        folder: Option<&Path>,
        threads: usize,
    ) -> Result<Self, TableError> {
        let (rows, columns, cells) = (tiles.rows, tiles.columns, tiles.cells());
        let all: Vec<u8> = (1..cells as u8).collect();
        // Compact groups see the most conflicts, and groups unlike their mirror images make the
        // second look-up worth its time.
        let members: Vec<&[u8]> = match (rows, columns, size) {
            (4, 4, Size::Small) => vec![&[1, 4, 5, 8, 9, 12], &[2, 3, 6, 7, 10, 11], &[13, 14, 15]],
            (4, 4, Size::Large) => vec![&all[..7], &all[7..]],
            _ => all.chunks(UNPACKED_TILES.min(cells - 2)).collect(),
        };
        let neighbours = std::array::from_fn(|cell| {
            let is_beside = |other: &usize| {
                (cell / columns).abs_diff(other / columns)
                    + (cell % columns).abs_diff(other % columns)
                    == 1
            };
            (0..cells).filter(is_beside).map(|other| 1 << other).sum()
        });
        let (mut groups, mut slots, mut slot) = (Vec::new(), [(0, 0); 16], 1);
        for members in members {
            let (size, mask) = (members.len(), (1 << (4 * members.len())) - 1);
            let ranks = if size <= UNPACKED_TILES {
                mask + 1
            } else {
                permutation::count(cells, size).expect("it fits")
            };
            let pattern = Pattern { size, cells, neighbours, ranks };
            let table = Search::owning(pattern, [pack(members)])
                .symmetric()
                .dense()
                .threads(threads)
                .table()
                .modulo_3();
            let table = match folder {
                Some(folder) => table.cached(
                    folder.join(format!("tiles-{rows}x{columns}-{:x}.table", pack(members))),
                ),
                None => table.build(),
            };
            groups.push(Group { table: table?, shift: 4 * slot, mask });
            for &tile in members {
                slots[usize::from(tile)] = (slot as u8, groups.len() as u8 - 1);
                slot += 1;
            }
        }
        let mirror = |cell: usize| {
            if rows == columns && cell < cells {
                cell % columns * columns + cell / columns
            } else {
                cell
            }
        };
        Ok(Self {
            groups,
            goal: tiles.goal(),
            cell_images: [
                std::array::from_fn(|cell| cell as u8),
                std::array::from_fn(|cell| mirror(cell) as u8),
            ],
            slots: [slots, std::array::from_fn(|tile| slots[mirror(tile)])],
        })
    }
}

/// The sum of four small distances.
#[inline(always)]
fn total(distances: [u8; 4]) -> u8 {
    (u32::from_le_bytes(distances).wrapping_mul(0x0101_0101) >> 24) as u8
}

impl Guide<Tiles> for Patterns {
    type Memo = Memo;
    const LOOKUPS: usize = 1;

    #[inline(always)]
    fn is_goal(&self, &board: &u64) -> bool {
        board == self.goal
    }

    fn start(&self, &board: &u64) -> (Memo, u8) {
        let mut memo = Memo { cells: [0; 2], distances: [[0; 4]; 2], moved: [0; 2], ranks: [0; 2] };
        for side in 0..2 {
            let tiles = unpack(board)
                .into_iter()
                .enumerate()
                .filter(|&(cell, tile)| tile != 0 || cell == blank(board));
            for (cell, tile) in tiles {
                memo.cells[side] |= u64::from(self.cell_images[side][cell])
                    << (4 * self.slots[side][usize::from(tile)].0);
            }
            for (group, distance) in self.groups.iter().zip(&mut memo.distances[side]) {
                let cells = memo.cells[side] >> group.shift & group.mask;
                *distance = group
                    .table
                    .distance(&cells)
                    .expect("two free cells let a group reach any arrangement")
                    as u8;
            }
        }
        (memo, total(memo.distances[0]).max(total(memo.distances[1])))
    }

    /// The tile changes places with the blank, whose cell is in the lowest nibble.
    #[inline(always)]
    fn follow(&self, memo: &Memo, &tile: &u8, _: &u64) -> (Memo, u8) {
        let mut memo = *memo;
        for side in 0..2 {
            let (slot, group) = self.slots[side][usize::from(tile % 16)];
            let difference = (memo.cells[side] ^ memo.cells[side] >> (4 * slot)) & 15;
            memo.cells[side] ^= difference | difference << (4 * slot);
            memo.moved[side] = group;
        }
        (memo, 0)
    }

    #[inline(always)]
    fn prepare(&self, _: usize, _: &u64, memo: &mut Memo) {
        for side in 0..2 {
            let group = &self.groups[usize::from(memo.moved[side])];
            let rank = group.table.space().rank(&(memo.cells[side] >> group.shift & group.mask));
            group.table.prefetch(rank);
            memo.ranks[side] = rank as u32;
        }
    }

    #[inline(always)]
    fn look_up(&self, _: usize, _: &u64, memo: &mut Memo) -> u8 {
        let mut sides = [0; 2];
        for (side, sum) in sides.iter_mut().enumerate() {
            let (group, before) =
                (usize::from(memo.moved[side]), u32::from_le_bytes(memo.distances[side]));
            let old = before >> (8 * group) & 255;
            let new = self.groups[group].table.distance_beside(memo.ranks[side].into(), old);
            memo.distances[side] = (before ^ (old ^ new) << (8 * group)).to_le_bytes();
            *sum = total(memo.distances[side]);
        }
        sides[0].max(sides[1])
    }
}
