//! The smaller puzzle behind Michael Reid's table: one view of the cube, without the order of the
//! middle slice's edges, and up to the 16 symmetries that keep the view's axis.
//!
//! The places and flips of the edges fall into 64,430 classes. A view is turned until its edges are
//! their class's example, and is then that class and a twist: 140,908,410 ranks in all.

use search_core::{Ranked, StateSpace, combination};

use super::stickers::Stickers;
use super::{Cube, View};

const TWISTS: u64 = 2187;
const FLIPS: usize = 2048;
const SLICE_PLACES: usize = 495;

/// A class of edges, and a symmetry that turns some edges into its example.
#[derive(Clone, Copy, PartialEq)]
struct Edges {
    class: u16,
    symmetry: u8,
    /// Whether any other symmetry does too.
    is_ambiguous: bool,
}

pub struct Classes {
    /// By the rank of the slice's places times 2048, plus the flip.
    edges: Vec<Edges>,
    /// For each class: what each turn makes of its example, and a bit for each symmetry that leaves
    /// the example as it is.
    moves: Vec<[Edges; 18]>,
    stabilisers: Vec<u16>,
    twist_moves: Vec<[u16; 18]>,
    /// What each symmetry makes of each twist.
    twist_images: Vec<[u16; 16]>,
}

impl Classes {
    pub fn new(cube: &Cube) -> Self {
        let symmetries: Vec<_> = Stickers::symmetries()
            .into_iter()
            .map(|symmetry| (symmetry, symmetry.inverse()))
            .collect();
        let places: Vec<_> =
            (0..1 << 12).map(|places| combination::rank(places) as usize).collect();
        let unseen = Edges { class: u16::MAX, symmetry: 0, is_ambiguous: false };
        let (mut edges, mut examples, mut stabilisers) =
            (vec![unseen; SLICE_PLACES * FLIPS], Vec::new(), Vec::new());
        for index in 0..edges.len() {
            if edges[index] != unseen {
                continue;
            }
            let example =
                cube.slices.examples[index / FLIPS * 24].with_flip((index % FLIPS) as u16);
            // Each image is seen through a symmetry's inverse, so that the symmetry turns it back.
            let images: [usize; 16] = std::array::from_fn(|nth| {
                let image = example.seen_through(&symmetries[nth].1, &symmetries[nth].0);
                places[usize::from(image.slice_places())] * FLIPS + usize::from(image.flip())
            });
            let stabiliser =
                images.iter().rev().fold(0, |bits, &image| 2 * bits + u16::from(image == index));
            for (symmetry, image) in (0..).zip(images) {
                edges[image] =
                    Edges { class: examples.len() as u16, symmetry, is_ambiguous: stabiliser != 1 };
            }
            examples.push(index);
            stabilisers.push(stabiliser);
        }
        let turned = |&index: &usize| {
            let (slices, flips) =
                (&cube.slices.moves[index / FLIPS * 24], &cube.flips.moves[index % FLIPS]);
            std::array::from_fn(|turn| edges[Self::index(slices[turn], flips[turn])])
        };
        let images = |example: &Stickers| {
            std::array::from_fn(|nth| {
                example.seen_through(&symmetries[nth].0, &symmetries[nth].1).twist()
            })
        };
        Self {
            moves: examples.iter().map(turned).collect(),
            edges,
            stabilisers,
            twist_moves: cube.twists.moves.clone(),
            twist_images: cube.twists.examples.iter().map(images).collect(),
        }
    }

    #[inline(always)]
    fn index(slice: u16, flip: u16) -> usize {
        usize::from(slice / 24) * FLIPS + usize::from(flip)
    }

    /// The class and the twist that stand for a view.
    #[inline(always)]
    pub(super) fn of(&self, view: &View) -> (u16, u16) {
        self.canonical(self.edges[Self::index(view.slice, view.flip)], view.twist)
    }

    #[inline(always)]
    fn canonical(&self, edges: Edges, twist: u16) -> (u16, u16) {
        let twist = self.twist_images[usize::from(twist)][usize::from(edges.symmetry % 16)];
        (edges.class, if edges.is_ambiguous { self.least_twist(edges.class, twist) } else { twist })
    }

    /// Where the edges are symmetric themselves, several twists stand for one position.
    #[cold]
    fn least_twist(&self, class: u16, twist: u16) -> u16 {
        let (stabiliser, images) =
            (self.stabilisers[usize::from(class)], self.twist_images[usize::from(twist)]);
        (0..16)
            .filter(|nth| stabiliser >> nth & 1 == 1)
            .fold(twist, |least, nth| least.min(images[nth]))
    }
}

impl StateSpace for Classes {
    type State = (u16, u16);
    type Move = ();
    type Cost = u8;

    #[inline]
    fn successors(&self, &(class, twist): &(u16, u16), mut emit: impl FnMut((), (u16, u16), u8)) {
        for (&edges, &twist) in
            self.moves[usize::from(class)].iter().zip(&self.twist_moves[usize::from(twist)])
        {
            emit((), self.canonical(edges, twist), 1);
        }
    }
}

impl Ranked for Classes {
    #[inline]
    fn rank_count(&self) -> u64 {
        self.moves.len() as u64 * TWISTS
    }

    #[inline]
    fn rank(&self, &(class, twist): &(u16, u16)) -> u64 {
        u64::from(class) * TWISTS + u64::from(twist)
    }

    #[inline]
    fn unrank(&self, rank: u64) -> (u16, u16) {
        ((rank / TWISTS) as u16, (rank % TWISTS) as u16)
    }
}
