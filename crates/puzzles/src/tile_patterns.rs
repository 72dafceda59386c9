//! Additive pattern databases for sliding tiles (Korf and Felner), as a guide for IDA*.
//!
//! The tiles are split into groups. A table gives the moves that a group's own tiles need while the
//! others slide for free, so the groups' distances add up, and a move changes only one of them. On a
//! square board the mirror image is as far from the goal, and is looked up too.

use std::path::Path;

use search_core::{Dense, Distances, Guide, Ranked, Search, StateSpace, TableError, Undoable};

use crate::nibbles::{pack, unpack};
use crate::tiles::{Tiles, blank};

/// Tiles to a group. With the blank, a table has 16^6 cells.
const GROUP: usize = 5;

/// The blank and one group of tiles, as a cell in each nibble with the blank's lowest.
#[derive(Debug)]
struct Pattern {
    tiles: Tiles,
    size: usize,
}

impl StateSpace for Pattern {
    type State = u64;
    type Move = ();
    type Cost = u8;

    #[inline]
    fn successors(&self, &cells: &u64, mut emit: impl FnMut((), u64, u8)) {
        let hole = cells & 15;
        self.tiles.beside(
            hole as usize,
            #[inline(always)]
            |cell| {
                let cell = cell as u64;
                // The nibble that holds `cell`, if any does, is the first that this clears.
                let slot = blank(cells ^ (cell * 0x1111_1111_1111_1111));
                let is_ours = slot <= self.size;
                let swapped = if is_ours { 1 | 1 << (4 * slot) } else { 1 };
                emit((), cells ^ ((hole ^ cell) * swapped), is_ours.into());
            },
        );
    }
}

/// The nibbles themselves are the rank. That leaves ranks unused, but costs nothing to compute.
impl Ranked for Pattern {
    #[inline]
    fn rank_count(&self) -> u64 {
        16 << (4 * self.size)
    }

    #[inline]
    fn rank(&self, &cells: &u64) -> u64 {
        cells
    }

    #[inline]
    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

#[derive(Debug)]
struct Group {
    table: Distances<'static, Undoable<'static, Pattern>, Dense>,
    /// Where the group's nibbles lie among those of all tiles.
    shift: usize,
    mask: u64,
}

impl Group {
    /// The group's distance, given the cells of the blank and of all tiles. A board that the table
    /// lacks cannot be solved, so any estimate will do for it.
    #[inline(always)]
    fn distance(&self, cells: u64) -> u32 {
        let rank = (cells >> self.shift & self.mask) << 4 | cells & 15;
        self.table.distance_of_rank(rank).unwrap_or(0).into()
    }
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
    /// A byte for each group.
    distances: [u32; 2],
}

impl Patterns {
    /// Builds the tables, or keeps them in `folder` for the next time.
    pub fn new(tiles: &Tiles, folder: Option<&Path>) -> Result<Self, TableError> {
        let (rows, columns, cells) = (tiles.rows, tiles.columns, tiles.cells());
        let all: Vec<u8> = (1..cells as u8).collect();
        // Compact groups see the most conflicts, and groups unlike their mirror images make the
        // second look-up worth its time.
        let members: Vec<&[u8]> = match (rows, columns) {
            (4, 4) => vec![&[1, 2, 3, 4, 5], &[8, 9, 12, 13, 14], &[6, 7, 10, 11, 15]],
            _ => all.chunks(GROUP).collect(),
        };
        let (mut groups, mut slots, mut slot) = (Vec::new(), [(0, 0); 16], 1);
        for members in members {
            let (size, mask) = (members.len(), (1 << (4 * members.len())) - 1);
            let pattern = Pattern { tiles: tiles.clone(), size };
            let table = Search::owning(pattern, [pack(members) << 4]).symmetric().dense().table();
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

impl Memo {
    #[inline(always)]
    fn with_estimate(self) -> (Self, u8) {
        // Multiplying adds the four bytes up in the highest.
        let [straight, mirrored] =
            self.distances.map(|bytes| bytes.wrapping_mul(0x0101_0101) >> 24);
        (self, straight.max(mirrored) as u8)
    }
}

impl Guide<Tiles> for Patterns {
    type Memo = Memo;

    #[inline(always)]
    fn is_goal(&self, &board: &u64) -> bool {
        board == self.goal
    }

    fn start(&self, &board: &u64) -> (Memo, u8) {
        let mut memo = Memo { cells: [0; 2], distances: [0; 2] };
        for side in 0..2 {
            let tiles = unpack(board)
                .into_iter()
                .enumerate()
                .filter(|&(cell, tile)| tile != 0 || cell == blank(board));
            for (cell, tile) in tiles {
                memo.cells[side] |= u64::from(self.cell_images[side][cell])
                    << (4 * self.slots[side][usize::from(tile)].0);
            }
            for (nth, group) in self.groups.iter().enumerate() {
                memo.distances[side] |= group.distance(memo.cells[side]) << (8 * nth);
            }
        }
        memo.with_estimate()
    }

    /// The tile changes places with the blank, whose cell is in the lowest nibble.
    #[inline(always)]
    fn follow(&self, memo: &Memo, &tile: &u8, _: &u64) -> (Memo, u8) {
        let mut memo = *memo;
        for side in 0..2 {
            let (slot, nth) = self.slots[side][usize::from(tile % 16)];
            let difference = (memo.cells[side] ^ memo.cells[side] >> (4 * slot)) & 15;
            memo.cells[side] ^= difference | difference << (4 * slot);
            let distance = self.groups[usize::from(nth)].distance(memo.cells[side]);
            memo.distances[side] =
                memo.distances[side] & !(255 << (8 * nth)) | distance << (8 * nth);
        }
        memo.with_estimate()
    }
}
