//! The shape of a lock, and its codes.

use std::sync::{Arc, OnceLock};

use itertools::izip;
use smallvec::SmallVec;

use crate::kernel::Kernel;
use crate::limb::Limb;
use crate::notation::Notation;
use crate::{Error, MAX_WHEELS};

/// A position for each wheel. It has meaning only with the [`Wheels`] that made it, which also
/// print it. Codes sort as their positions do, leftmost first.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code(pub(crate) SmallVec<u64, 2>);

impl Clone for Code {
    // With a derived clone, a search over codes takes about a third longer.
    #[inline]
    fn clone(&self) -> Self {
        Self(SmallVec::from(&self.0[..]))
    }
}

/// How many wheels a lock has, the size of each, and how codes are written. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Wheels(Arc<Shape>);

#[derive(Debug)]
struct Shape {
    radices: Vec<u32>,
    limbs: Vec<Limb>,
    notation: Notation,
    kernel: OnceLock<Kernel>,
}

impl Wheels {
    /// `count` wheels of `radix` positions each.
    pub fn uniform(count: usize, radix: u32) -> Result<Self, Error> {
        check_count(count)?;
        Self::mixed(vec![radix; count])
    }

    /// Wheels of these sizes, from left to right.
    pub fn mixed(radices: impl Into<Vec<u32>>) -> Result<Self, Error> {
        Self::build(radices.into(), None)
    }

    /// `count` wheels that each show the symbols of `alphabet`, in that order.
    pub fn lettered(count: usize, alphabet: &str) -> Result<Self, Error> {
        let radix = u32::try_from(alphabet.chars().count()).unwrap_or(u32::MAX);
        Self::uniform(count, radix)?.with_alphabet(alphabet)
    }

    /// The same wheels, showing `alphabet`. The largest wheel must show all of it; smaller ones
    /// show its beginning.
    pub fn with_alphabet(&self, alphabet: &str) -> Result<Self, Error> {
        Self::build(self.radices().to_vec(), Some(alphabet))
    }

    fn build(radices: Vec<u32>, alphabet: Option<&str>) -> Result<Self, Error> {
        check_count(radices.len())?;
        if let Some(index) = radices.iter().position(|&radix| radix == 0) {
            return Err(Error::EmptyWheel(index + 1));
        }
        let limbs = Limb::pack(&radices);
        let notation = Notation::new(&radices, alphabet)?;
        Ok(Self(Arc::new(Shape { radices, limbs, notation, kernel: OnceLock::new() })))
    }

    /// Each wheel's size, from left to right.
    pub fn radices(&self) -> &[u32] {
        &self.0.radices
    }

    /// The number of codes, if it is at most 2^63.
    pub fn state_count(&self) -> Option<u64> {
        match self.limbs() {
            [limb] => Some(limb.states),
            _ => None,
        }
    }

    /// The code with every wheel at its first symbol.
    pub fn zero(&self) -> Code {
        Code(std::iter::repeat_n(0, self.limbs().len()).collect())
    }

    /// Reads a code: one symbol a wheel (`0202`, `a0F3`), or decimal positions joined by hyphens
    /// (`12-35-7`). Letter case is ignored unless the alphabet uses both.
    pub fn parse(&self, text: &str) -> Result<Code, Error> {
        let mut code = self.zero();
        let (mut limb, mut dials) = (0, self.limbs()[0].dials.iter());
        self.0.notation.parse(self.radices(), text, |position| {
            let dial = dials.next().unwrap_or_else(|| {
                limb += 1;
                dials = self.limbs()[limb].dials.iter();
                dials.next().expect("a limb has a wheel")
            });
            code.0[limb] += u64::from(position) * dial.stride;
        })?;
        Ok(code)
    }

    /// Writes a code, with one symbol a wheel if every wheel allows it, else with hyphens.
    ///
    /// # Panics
    /// If `code` does not fit these wheels.
    pub fn format(&self, code: &Code) -> String {
        assert!(self.holds(code), "{}", Error::ForeignCode);
        self.0.notation.format(self.radices().len(), self.positions(code))
    }

    /// How one wheel at `position` is written.
    pub fn symbol(&self, position: u32) -> String {
        self.0.notation.format(1, [position].into_iter())
    }

    /// Each wheel's position in `code`, from left to right.
    pub fn positions(&self, code: &Code) -> impl Iterator<Item = u32> {
        let limbs = self.limbs().iter().zip(&code.0);
        limbs.flat_map(|(limb, &value)| limb.positions(value)).map(|(_, at)| at as u32)
    }

    /// The fewest turns between two codes if there were no deadends: the A* heuristic.
    pub fn distance(&self, a: &Code, b: &Code) -> u64 {
        let differing = izip!(self.limbs(), &a.0, &b.0).filter(|(_, a, b)| a != b);
        differing.map(|(limb, &a, &b)| limb.distance(a, b)).sum()
    }

    /// The codes one turn from `code`, dead or not.
    pub fn neighbours(&self, code: &Code) -> Vec<(crate::Turn, Code)> {
        let mut neighbours = Vec::new();
        self.turns(code, |turn, next| neighbours.push((turn, next)));
        neighbours
    }

    #[inline]
    pub(crate) fn turns(&self, code: &Code, mut emit: impl FnMut(crate::Turn, Code)) {
        for (index, limb) in self.limbs().iter().enumerate() {
            limb.turns(
                code.0[index],
                |_| false,
                |turn, next| emit(turn, code.with_limb(index, next)),
            );
        }
    }

    pub(crate) fn holds(&self, code: &Code) -> bool {
        code.0.len() == self.limbs().len()
            && self.limbs().iter().zip(&code.0).all(|(limb, &value)| value < limb.states)
    }

    #[inline]
    pub(crate) fn limbs(&self) -> &[Limb] {
        &self.0.limbs
    }

    /// The sweep kernel of a lock with one limb, built on first use.
    #[inline]
    pub(crate) fn kernel(&self) -> &Kernel {
        self.0.kernel.get_or_init(|| Kernel::new(&self.limbs()[0].dials))
    }
}

impl Code {
    #[inline]
    pub(crate) fn with_limb(&self, index: usize, limb: u64) -> Self {
        let mut code = self.clone();
        code.0[index] = limb;
        code
    }
}

fn check_count(count: usize) -> Result<(), Error> {
    if (1..=MAX_WHEELS).contains(&count) { Ok(()) } else { Err(Error::WheelCount(count)) }
}
