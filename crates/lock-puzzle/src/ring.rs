//! The wheel distance from one code to each of many that differ little from one another.

use foldhash::HashMap;
use itertools::izip;

use crate::dial::Dial;
use crate::{Code, Wheels};

/// Codes that lie around a centre, each kept as the few wheels in which it differs from that.
pub struct Ring<'a> {
    wheels: &'a Wheels,
    centre: &'a Code,
    /// Every difference that some code has.
    changes: Vec<Change<'a>>,
    /// `columns[k][c]` numbers change `k` of code `c`, from 1. Zero stands for no change.
    columns: Vec<Vec<u32>>,

    /// Of the code being measured.
    positions: Vec<u32>,
    /// By its number, what each change adds to the distance. It wraps if the change takes away.
    gains: Vec<u64>,
}

struct Change<'a> {
    dial: &'a Dial,
    from: u64,
    to: u64,
}

impl<'a> Ring<'a> {
    pub fn new(wheels: &'a Wheels, centre: &'a Code, codes: &[&Code]) -> Self {
        let (mut changes, mut columns, mut numbers) = (Vec::new(), Vec::new(), HashMap::default());
        for (nth, code) in codes.iter().enumerate() {
            let differing = izip!(wheels.limbs(), &centre.0, &code.0).filter(|(_, a, b)| a != b);
            let pairs = differing.flat_map(|(limb, &a, &b)| limb.pairs(a, b));
            for (column, (dial, from, to)) in pairs.filter(|(_, a, b)| a != b).enumerate() {
                if column == columns.len() {
                    columns.push(vec![0; codes.len()]);
                }
                columns[column][nth] = *numbers.entry((dial.wheel, to)).or_insert_with(|| {
                    changes.push(Change { dial, from, to });
                    changes.len() as u32
                });
            }
        }
        let (positions, gains) = (vec![0; wheels.radices().len()], vec![0; changes.len() + 1]);
        Self { wheels, centre, changes, columns, positions, gains }
    }

    /// Writes the distance from `code` to each code of the ring. Returns about how many plain
    /// distances would take as long.
    pub fn measure(&mut self, code: &Code, distances: &mut [u64]) -> u64 {
        let mut to_centre = 0;
        for (limb, &here, &centre) in izip!(self.wheels.limbs(), &code.0, &self.centre.0) {
            for (dial, here, centre) in limb.pairs(here, centre) {
                self.positions[dial.wheel as usize - 1] = here as u32;
                to_centre += dial.distance(here, centre);
            }
        }
        for (gain, &Change { dial, from, to }) in self.gains[1..].iter_mut().zip(&self.changes) {
            let here = self.positions[dial.wheel as usize - 1].into();
            *gain = dial.distance(here, to).wrapping_sub(dial.distance(here, from));
        }
        distances.fill(to_centre);
        for column in &self.columns {
            for (distance, &number) in distances.iter_mut().zip(column) {
                *distance = distance.wrapping_add(self.gains[number as usize]);
            }
        }
        // Adding a gain takes about a quarter as long as measuring a wheel.
        let steps = self.changes.len() + self.columns.len() * distances.len() / 4;
        1 + (steps / self.positions.len()) as u64
    }
}
