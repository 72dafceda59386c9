//! The bytes of a saved table. docs/tables.md describes them.

use std::io::{self, Write};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::error::TableError;
use crate::table::Summary;
use crate::table::cells::{Bytes, Cells};

pub const MAGIC: &[u8; 12] = b"\x89SEARCHTABLE";
const VERSION: u32 = 1;
/// The checksum covers all that follows the magic, the version and itself.
const CHECKED_FROM: usize = 24;
/// The cells begin at a multiple of this, so that none straddles a cache line.
const ALIGNMENT: usize = 64;

/// What a table is a table of. Each field is stored as a `u128`, in this order.
#[derive(Clone, Copy, PartialEq)]
pub struct Identity {
    pub rank_count: u128,
    /// 1 for costs to the starts, plus 2 for depths modulo 3.
    pub kind: u128,
    /// Zero for integer costs, and the size in bytes of float costs.
    pub cost_type: u128,
    /// The key of the cut-off plus one, or zero for none.
    pub within: u128,
    pub label: u128,
    pub starts: u128,
    pub near_moves: u128,
}

impl Identity {
    /// Each field, and how to say that it differs.
    fn fields(&self) -> [(u128, &'static str); 7] {
        [
            (self.rank_count, "another number of ranks"),
            (self.kind, "another direction or kind of cell"),
            (self.cost_type, "another cost type"),
            (self.within, "another cut-off"),
            (self.label, "another label"),
            (self.starts, "other starts or goals"),
            (self.near_moves, "other moves, costs or ranks"),
        ]
    }
}

/// A table, with its costs as their keys.
pub struct Contents {
    pub cells: Cells,
    pub summary: Summary<u128>,
    pub spread_moves: u64,
}

pub fn write(
    identity: &Identity,
    cells: &Cells,
    summary: &Summary<u128>,
    spread_moves: u64,
    mut out: impl Write,
) -> io::Result<()> {
    let beyond = summary.beyond.map_or(0, |key| key.saturating_add(1));
    let fields = identity.fields().map(|field| field.0).into_iter();
    let fields = fields.chain([
        spread_moves.into(),
        cells.bits() as u128,
        beyond,
        summary.layers.len() as u128,
    ]);
    let fields =
        fields.chain(summary.layers.iter().flat_map(|&(cost, states)| [cost, states.into()]));
    let mut header: Vec<u8> = fields.flat_map(u128::to_le_bytes).collect();
    header.resize((CHECKED_FROM + header.len()).next_multiple_of(ALIGNMENT) - CHECKED_FROM, 0);
    let mut checksum = Xxh3Default::new();
    checksum.update(&header);
    checksum.update(cells.bytes());
    [&MAGIC[..], &VERSION.to_le_bytes(), &checksum.digest().to_le_bytes(), &header, cells.bytes()]
        .into_iter()
        .try_for_each(|part| out.write_all(part))?;
    out.flush()
}

/// Whether `bytes` begin as a table does, as far as they go.
pub fn is_ours(bytes: &[u8]) -> bool {
    bytes.iter().zip(MAGIC).all(|(a, b)| a == b)
}

/// Checks that `bytes` are a whole table with the `wanted` identity.
pub fn read(bytes: Bytes, wanted: &Identity) -> Result<Contents, TableError> {
    const CUT_SHORT: TableError = TableError::Damaged("it is cut short");
    const NONSENSE: TableError = TableError::Damaged("its header does not match its contents");
    if !is_ours(&bytes) {
        return Err(TableError::Foreign);
    }
    let (start, rest) = bytes.split_first_chunk::<CHECKED_FROM>().ok_or(CUT_SHORT)?;
    match start[MAGIC.len()..]
        .split_first_chunk()
        .map(|(version, checksum)| (u32::from_le_bytes(*version), checksum))
    {
        Some((VERSION, checksum)) if checksum == xxh3_64(rest).to_le_bytes() => {}
        Some((version, _)) if version != VERSION => return Err(TableError::Version(version)),
        _ => {
            return Err(TableError::Damaged(
                "its checksum is wrong, so it was cut short or changed",
            ));
        }
    }

    let mut fields = rest.as_chunks().0.iter().map(|field| u128::from_le_bytes(*field));
    let mut field = || fields.next().ok_or(NONSENSE);
    for (value, difference) in wanted.fields() {
        if field()? != value {
            return Err(TableError::Stale(difference));
        }
    }
    let (spread_moves, bits, beyond, layer_count) =
        (field()? as u64, field()?, field()?.checked_sub(1), field()?);
    let layers = (0..layer_count)
        .map(|_| Ok((field()?, field()? as u64)))
        .collect::<Result<Vec<_>, TableError>>()?;
    let offset = (CHECKED_FROM + 16 * (wanted.fields().len() + 4 + 2 * layers.len()))
        .next_multiple_of(ALIGNMENT);
    let is_width = bits.is_power_of_two()
        && (2..=128).contains(&bits)
        && (bits == 2) == (wanted.kind & 2 != 0);
    let size = bytes.len().checked_sub(offset).map(|size| size as u64);
    if !is_width || size.is_none() || size != Cells::size(wanted.rank_count as u64, bits as usize) {
        return Err(NONSENSE);
    }
    let cells = Cells::over(bytes, offset, wanted.rank_count as usize, bits as usize);
    Ok(Contents { cells, summary: Summary { layers, beyond }, spread_moves })
}
