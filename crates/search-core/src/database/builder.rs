//! Builds a dense table, or loads the one that an earlier run has saved.

use std::borrow::Cow;
use std::fmt;
use std::io::{Read, Write};
use std::marker::PhantomData;
#[cfg(feature = "files")]
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::error::TableError;
#[cfg(feature = "files")]
use super::file;
use super::format::{self, Contents, Identity};
use super::identity;
use super::residues::{Residues, cell_at};
use crate::algorithm::distances::{Distances, Fill, Origin, tabulate};
use crate::budget::reason::{Promise, Reason};
use crate::budget::stats::Stats;
use crate::search::Search;
use crate::search::setting::Setting;
use crate::search::watch::Watch;
use crate::space::adapter::Undoable;
use crate::space::cost::{from_key, greatest, is_integer, key};
use crate::space::direction::{Backward, Direction, Forward};
use crate::space::{Ranked, Reversible, Side};
use crate::store::Dense;
use crate::table::cells::{Bytes, Cells};
use crate::table::dense::{DenseTable, flood_cells};
use crate::table::{Summary, Table};

impl<'a, S: Ranked, W> Search<'a, S, Dense, W> {
    /// Describes a table of distances that can be saved and loaded, or kept in two bits a rank.
    pub fn table(self) -> TableBuilder<'a, S, Distances<'a, S, Dense>, W> {
        let recipe =
            Recipe { way: Way::toward::<Forward>(), within: None, label: 0, is_modular: false };
        TableBuilder { setting: self.into_setting(), recipe, table: PhantomData }
    }
}

/// A description of a dense table of type `T`, made by [`Search::table`]. The search's limits,
/// threads and progress callback apply while the table is built.
///
/// A table is loaded only if it is whole, and was built from the same description. That includes
/// the moves of up to 131,072 of its states, which in a larger table may miss a small change to the
/// rules. Change the [`label`](Self::label) with the rules to be sure.
///
/// ```
/// # use search_core::{Ranked, Search, StateSpace, Symmetric};
/// # struct Ring;
/// # impl StateSpace for Ring {
/// #     type State = u64;
/// #     type Move = ();
/// #     type Cost = u32;
/// #     fn successors(&self, &n: &u64, mut emit: impl FnMut((), u64, u32)) {
/// #         emit((), (n + 1) % 100, 1);
/// #         emit((), (n + 99) % 100, 1);
/// #     }
/// # }
/// # impl Symmetric for Ring {}
/// # impl Ranked for Ring {
/// #     fn rank_count(&self) -> u64 { 100 }
/// #     fn rank(&self, &n: &u64) -> u64 { n }
/// #     fn unrank(&self, rank: u64) -> u64 { rank }
/// # }
/// let to = |goal| Search::new(&Ring, goal).dense().table().backward().label("ring, version 2");
/// let mut bytes = Vec::new();
/// to(0).build_into(&mut bytes)?;
/// assert_eq!(to(0).read_from(&bytes[..])?.distance(&97), Some(3));
/// assert!(to(5).read_from(&bytes[..]).is_err());
/// # Ok::<(), search_core::TableError>(())
/// ```
#[must_use]
pub struct TableBuilder<'a, S: Ranked, T, W = ()> {
    setting: Setting<'a, S, W>,
    recipe: Recipe<S>,
    table: PhantomData<T>,
}

struct Recipe<S: Ranked> {
    way: Way<S>,
    within: Option<S::Cost>,
    label: u64,
    is_modular: bool,
}

/// All that depends on the direction, which is chosen where the space is known to allow it.
struct Way<S: Ranked> {
    side: Side,
    fill: Fill<S, Cells>,
    near_moves: fn(&S, &[S::State]) -> u64,
    spread_moves: fn(&S, &Cells, u64) -> u64,
}

impl<S: Ranked> Way<S> {
    fn toward<D: Direction<S>>() -> Self {
        Self {
            side: D::SIDE,
            fill: |within, terms, run| {
                DenseTable::fill::<D>(within, terms, run)
                    .map(|(table, summary)| (table.cells, summary))
            },
            near_moves: identity::near_moves::<S, D>,
            spread_moves: identity::spread_moves::<S, D>,
        }
    }
}

/// A kind of table that a [`TableBuilder`] makes. Users cannot name this trait.
pub trait Product<'a, S: Ranked> {
    fn assemble(origin: Origin<'a, S>, cells: Cells) -> Self;
}

impl<'a, S: Ranked> Product<'a, S> for Distances<'a, S, Dense> {
    fn assemble(origin: Origin<'a, S>, cells: Cells) -> Self {
        Self { origin, table: DenseTable { cells, reached: 0 } }
    }
}

impl<'a, S: Ranked> Product<'a, S> for Residues<'a, S> {
    fn assemble(origin: Origin<'a, S>, cells: Cells) -> Self {
        Self::new(origin, cells)
    }
}

impl<'a, S: Ranked, W> TableBuilder<'a, S, Distances<'a, S, Dense>, W> {
    /// Treats the starts as goals, and tabulates the costs to them.
    pub fn backward(mut self) -> Self
    where
        S: Reversible,
    {
        self.recipe.way = Way::toward::<Backward>();
        self
    }
}

impl<'a, 's, S: Ranked, T, W> TableBuilder<'a, Undoable<'s, S>, T, W> {
    /// Keeps only each distance modulo 3, in two bits a rank. The search must have been promised
    /// [`symmetric`](Search::symmetric) moves, and each must cost the integer 1.
    pub fn modulo_3(self) -> TableBuilder<'a, Undoable<'s, S>, Residues<'a, Undoable<'s, S>>, W> {
        let fill: Fill<_, _> = |within, terms, run| {
            flood_cells::<_, Forward>((2, cell_at), within, terms, run)?
                .ok_or(Reason::BrokenPromise(Promise::UnitCost))
        };
        let recipe = Recipe {
            way: Way { fill, ..Way::toward::<Forward>() },
            is_modular: true,
            ..self.recipe
        };
        TableBuilder { setting: self.setting, recipe, table: PhantomData }
    }
}

impl<'a, S: Ranked, T: Product<'a, S>, W: Watch<S::State>> TableBuilder<'a, S, T, W> {
    /// Leaves out the states that cost more than this.
    pub fn within(mut self, cost: S::Cost) -> Self {
        self.recipe.within = Some(cost);
        self
    }

    /// Names the rules, so that a table which was saved under another name is not loaded.
    pub fn label(mut self, label: &str) -> Self {
        self.recipe.label = xxh3_64(label.as_bytes());
        self
    }

    /// Builds the table.
    pub fn build(self) -> Result<T, TableError> {
        self.build_and(|_| Ok(()))
    }

    /// Builds the table, and writes it to `out` as well.
    pub fn build_into(self, mut out: impl Write) -> Result<T, TableError> {
        self.build_and(|save| Ok(save(&mut out)?))
    }

    /// Uses the bytes of a saved table where they lie, such as those of `include_bytes!`.
    pub fn from_bytes(self, bytes: impl Into<Cow<'static, [u8]>>) -> Result<T, TableError> {
        self.check(Bytes::Loaded(bytes.into())).map(|contents| self.assemble(contents))
    }

    /// Reads a saved table into memory.
    pub fn read_from(self, mut source: impl Read) -> Result<T, TableError> {
        // What is not a table may be endless.
        let mut bytes = Vec::new();
        source.by_ref().take(format::MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if format::is_ours(&bytes) {
            source.read_to_end(&mut bytes)?;
        }
        self.from_bytes(bytes)
    }

    /// Maps a saved table into memory. Do not change the file while the table is in use: replace it,
    /// as [`cached`](Self::cached) does.
    #[cfg(feature = "files")]
    pub fn load(self, path: impl AsRef<Path>) -> Result<T, TableError> {
        let contents = file::map(path.as_ref()).and_then(|bytes| self.check(bytes));
        file::naming(path.as_ref(), contents).map(|contents| self.assemble(contents))
    }

    /// [`load`](Self::load)s the table or, if the file is missing, damaged or stale, builds it and
    /// saves it there. Any folders on the way are created.
    ///
    /// A file that is not a table is an error, and is left alone. The file is replaced in one step,
    /// so a crash, a full disk or another process that does the same cannot spoil it.
    #[cfg(feature = "files")]
    pub fn cached(self, path: impl AsRef<Path>) -> Result<T, TableError> {
        let path = path.as_ref();
        let table = match file::map(path).and_then(|bytes| self.check(bytes)) {
            Ok(contents) => Ok(self.assemble(contents)),
            Err(error @ TableError::Io(_)) if !file::is_missing(&error) => Err(error),
            // A first part file shows at once whether the file can be written, and leaves nothing behind.
            Err(_) => file::PartFile::new(path).map(drop).and_then(|()| {
                self.build_and(|save| file::PartFile::new(path)?.commit(|out| save(out)))
            }),
        };
        file::naming(path, table)
    }

    /// Builds the table, and hands `finish` a function that writes it.
    fn build_and(
        self,
        finish: impl FnOnce(&dyn Fn(&mut dyn Write) -> std::io::Result<()>) -> Result<(), TableError>,
    ) -> Result<T, TableError> {
        let Self { setting, recipe, .. } = self;
        let built = tabulate(setting, recipe.way.fill, recipe.way.side, recipe.within);
        let (origin, cells) = built.map_err(|stop| TableError::Stopped(stop.reason))?;
        finish(&|out| {
            let summary = convert(&origin.summary, key);
            let spread_moves = (recipe.way.spread_moves)(&origin.space, &cells, states(&summary));
            format::write(
                &recipe.identity(&origin.space, &origin.starts),
                &cells,
                &summary,
                spread_moves,
                out,
            )
        })?;
        Ok(T::assemble(origin, cells))
    }

    fn check(&self, bytes: Bytes) -> Result<Contents, TableError> {
        let Self { setting, recipe, .. } = self;
        let contents = format::read(bytes, &recipe.identity(&setting.space, &setting.starts))?;
        if contents
            .summary
            .layers
            .last()
            .is_some_and(|layer| layer.0 > greatest::<S::Cost>().map_or(0, key))
        {
            return Err(TableError::Stale("another cost type"));
        }
        if (recipe.way.spread_moves)(&setting.space, &contents.cells, states(&contents.summary))
            != contents.spread_moves
        {
            return Err(TableError::Stale("other moves, costs or ranks"));
        }
        Ok(contents)
    }

    fn assemble(self, Contents { cells, summary, .. }: Contents) -> T {
        let Recipe { way, within, .. } = self.recipe;
        T::assemble(
            Origin::new(
                self.setting,
                way.side,
                within,
                convert(&summary, from_key),
                Stats::default(),
            ),
            cells,
        )
    }
}

impl<S: Ranked> Recipe<S> {
    fn identity(&self, space: &S, starts: &[S::State]) -> Identity {
        Identity {
            rank_count: space.rank_count().into(),
            kind: u128::from(self.way.side == Side::Backward) + 2 * u128::from(self.is_modular),
            // Integers of every width have the same keys, so a table of `usize` serves every platform.
            cost_type: if is_integer::<S::Cost>() { 0 } else { size_of::<S::Cost>() as u128 },
            within: self.within.map_or(0, |cost| key(cost).saturating_add(1)),
            label: self.label.into(),
            starts: identity::starts(space, starts).into(),
            near_moves: (self.way.near_moves)(space, starts).into(),
        }
    }
}

fn states(summary: &Summary<u128>) -> u64 {
    summary.layers.iter().fold(0, |sum, layer| sum.saturating_add(layer.1))
}

fn convert<A: Copy, B>(summary: &Summary<A>, convert: fn(A) -> B) -> Summary<B> {
    let layers = summary.layers.iter().map(|&(cost, states)| (convert(cost), states)).collect();
    Summary { layers, beyond: summary.beyond.map(convert) }
}

impl<S: Ranked, T, W> fmt::Debug for TableBuilder<'_, S, T, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableBuilder").field("side", &self.recipe.way.side).finish_non_exhaustive()
    }
}
