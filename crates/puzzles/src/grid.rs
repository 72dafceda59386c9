//! Eight-way movement on a Moving AI map, with no cutting of corners.

use search_core::{Guided, Ranked, StateSpace, Symmetric};

use crate::BadInput;

/// A column and a row.
pub type Cell = (u16, u16);

/// The cost of a straight step. Whole costs tie exactly, and 1393/985 is √2 to six digits.
pub const STRAIGHT: u32 = 985;
const DIAGONAL: u32 = 1393;
const STEPS: [(i16, i16); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// A map. A move is a step in columns and rows.
#[derive(Clone, Debug)]
pub struct Grid {
    width: u16,
    height: u16,
    /// For each cell, a bit for each of the steps that it allows.
    exits: Vec<u8>,
    is_open: Vec<bool>,
}

impl Grid {
    /// A map whose open cells are those that `is_open` accepts.
    pub fn new(width: u16, height: u16, is_open: impl Fn(Cell) -> bool) -> Self {
        let open = |(x, y): Cell, dx, dy| {
            let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
            x < width && y < height && is_open((x, y))
        };
        let exits_of = |cell| {
            let allows = |(dx, dy)| open(cell, dx, dy) && open(cell, dx, 0) && open(cell, 0, dy);
            STEPS
                .into_iter()
                .rev()
                .fold(0, |bits, step| bits << 1 | u8::from(is_open(cell) && allows(step)))
        };
        let cells = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self {
            width,
            height,
            exits: cells().map(exits_of).collect(),
            is_open: cells().map(&is_open).collect(),
        }
    }

    /// Reads a `.map` file. `.` and `G` are open.
    pub fn parse(text: &str) -> Result<Self, BadInput> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let lines = (1..).zip(text.split(['\n', '\r']).map(str::trim));
        let mut lines = lines.filter(|(_, line)| !line.is_empty());
        let header: Vec<_> =
            lines.by_ref().take_while(|(_, line)| !line.eq_ignore_ascii_case("map")).collect();
        let field = |name: &str| {
            let named = |(number, line): &(usize, &str)| {
                Some((*number, line.to_lowercase().strip_prefix(name)?.trim().to_owned()))
            };
            let (number, value) = header
                .iter()
                .find_map(named)
                .ok_or_else(|| BadInput(format!("the header gives no {name}")))?;
            value
                .parse::<u16>()
                .map_err(|cause| BadInput(format!("line {number}: {name} {value:?}: {cause}")))
        };
        let (width, height) = (field("width")?, field("height")?);
        let mut rows = Vec::new();
        for (number, row) in lines {
            if let Some(cell) =
                row.chars().find(|&cell| !".G@OTSW".contains(cell.to_ascii_uppercase()))
            {
                return Err(BadInput(format!("line {number}: {cell:?} is not a kind of terrain")));
            }
            if row.len() != usize::from(width) {
                return Err(BadInput(format!(
                    "line {number}: {} cells, but the width is {width}",
                    row.len()
                )));
            }
            rows.push(row.as_bytes());
        }
        if rows.len() != usize::from(height) {
            return Err(BadInput(format!(
                "{} rows follow the line \"map\", but the height is {height}",
                rows.len()
            )));
        }
        Ok(Self::new(width, height, |(x, y)| {
            b".Gg".contains(&rows[usize::from(y)][usize::from(x)])
        }))
    }

    /// Whether `cell` is on the map and can be stood on.
    pub fn is_open(&self, cell: Cell) -> bool {
        cell.0 < self.width && cell.1 < self.height && self.is_open[self.rank(&cell) as usize]
    }
}

impl StateSpace for Grid {
    type State = Cell;
    type Move = (i16, i16);
    type Cost = u32;

    #[inline]
    fn successors(&self, &(x, y): &Cell, mut emit: impl FnMut((i16, i16), Cell, u32)) {
        let exits = self.exits[self.rank(&(x, y)) as usize];
        // Unrolled, each step's offsets and cost are constants, and its branch is predicted alone.
        macro_rules! steps {
            ($($nth:literal)*) => {$(
                if exits >> $nth & 1 == 1 {
                    let (dx, dy) = STEPS[$nth];
                    let next = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
                    emit((dx, dy), next, if dx == 0 || dy == 0 { STRAIGHT } else { DIAGONAL });
                }
            )*};
        }
        steps!(0 1 2 3 4 5 6 7);
    }
}

impl Symmetric for Grid {}

impl Guided for Grid {
    /// The octile distance.
    #[inline]
    fn estimate(&self, from: &Cell, to: &Cell) -> u32 {
        let (across, down) = (u32::from(from.0.abs_diff(to.0)), u32::from(from.1.abs_diff(to.1)));
        across.max(down) * STRAIGHT + across.min(down) * (DIAGONAL - STRAIGHT)
    }
}

impl Ranked for Grid {
    #[inline]
    fn rank_count(&self) -> u64 {
        self.exits.len() as u64
    }

    #[inline]
    fn rank(&self, &(x, y): &Cell) -> u64 {
        u64::from(y) * u64::from(self.width) + u64::from(x)
    }

    #[inline]
    fn unrank(&self, rank: u64) -> Cell {
        ((rank % u64::from(self.width)) as u16, (rank / u64::from(self.width)) as u16)
    }
}
