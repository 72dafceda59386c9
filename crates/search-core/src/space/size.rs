//! A guess at the heap memory that a state owns, made from what it feeds to its `Hash`.
//!
//! The standard collections hash their length and then their items. Text and slices of integers
//! arrive as one run of bytes, whose address shows whether it lies outside the state.

use std::hash::{Hash, Hasher};
use std::ops::Range;

/// The pointer, length and capacity of a `Vec` or a `String`.
const HEADER: usize = 3 * size_of::<usize>();
/// The most items in one node of a `BTreeSet` or a `BTreeMap`.
const NODE_ITEMS: usize = 11;

/// What an allocator takes for a request: it adds a word, and rounds up to two.
fn allocation(bytes: usize) -> usize {
    if bytes == 0 { 0 } else { (bytes + 8).next_multiple_of(16).max(32) }
}

/// The bytes that `state` seems to own.
pub fn heap_bytes<T: Hash>(state: &T) -> usize {
    let start = std::ptr::from_ref(state).addr();
    let mut survey = Survey { inline: start..start + size_of::<T>(), ..Survey::default() };
    state.hash(&mut survey);
    survey.commit_number();
    let buffers = survey.buffer_bytes + allocation(survey.run.len());
    let collection = match survey.items {
        // `Hash` does not tell a tree from a `Vec`. Unless the type's name does, assume the larger.
        Some(items) if !is_named_vec::<T>() && buffers == 0 => {
            // A coordinate can pass for a length, but no item is smaller than a byte.
            let items = items.min(survey.item_bytes).max(1);
            tree_bytes(items, survey.item_bytes.div_ceil(items))
        }
        _ => allocation(survey.item_bytes),
    };
    (buffers + collection).max(allocation(1))
}

fn is_named_vec<T>() -> bool {
    let name = std::any::type_name::<T>();
    name.contains("Vec") && !name.contains("BTree")
}

/// Nodes are about two thirds full, and the inner ones hold pointers too.
fn tree_bytes(items: usize, item_bytes: usize) -> usize {
    let leaf = allocation(12 + NODE_ITEMS * item_bytes);
    if items <= NODE_ITEMS {
        return leaf;
    }
    let leaves = items.div_ceil(8);
    leaves * leaf + leaves.div_ceil(8) * (leaf + 8 * (NODE_ITEMS + 1))
}

#[derive(Default)]
struct Survey {
    /// The addresses of the state itself.
    inline: Range<usize>,
    /// The addresses of the latest buffer on the heap, and the size of all before it.
    run: Range<usize>,
    buffer_bytes: usize,
    /// The last `usize`, which is the length of a run of bytes if one follows.
    number: Option<usize>,
    /// Set just after a run of bytes, to the `usize` that came before it.
    before_run: Option<Option<usize>>,
    /// The length of the first collection that is hashed item by item, and the bytes since then.
    items: Option<usize>,
    item_bytes: usize,
}

impl Survey {
    /// Counts the last `usize`, now that it is known not to be the length of a run of bytes.
    fn commit_number(&mut self) {
        match (self.number.take(), self.items) {
            (Some(_), Some(_)) => self.item_bytes += size_of::<usize>(),
            (Some(length), None) if length > 0 => self.items = Some(length),
            _ => {}
        }
    }

    fn scalar(&mut self, bytes: usize) {
        self.commit_number();
        self.before_run = None;
        if self.items.is_some() {
            self.item_bytes += bytes;
        }
    }
}

macro_rules! scalars {
    ($($method:ident $integer:ty),*) => {$(
        fn $method(&mut self, _: $integer) {
            self.scalar(size_of::<$integer>());
        }
    )*};
}

impl Hasher for Survey {
    fn write(&mut self, bytes: &[u8]) {
        self.before_run = Some(self.number.take());
        let start = bytes.as_ptr().addr();
        if self.inline.contains(&start) {
            return;
        }
        if start != self.run.end {
            self.buffer_bytes += allocation(self.run.len());
            self.run.start = start;
            self.item_bytes += if self.items.is_some() { HEADER } else { 0 };
        }
        self.run.end = start + bytes.len();
    }

    fn write_u8(&mut self, byte: u8) {
        // Text ends with 0xff and has no length before it, so a number there was a collection's.
        match self.before_run.take() {
            Some(number) if byte == 0xff => {
                let was_outside = self.items.is_none();
                self.number = number;
                self.commit_number();
                self.item_bytes += if was_outside && self.items.is_some() { HEADER } else { 0 };
            }
            _ => self.scalar(1),
        }
    }

    fn write_usize(&mut self, number: usize) {
        self.commit_number();
        (self.number, self.before_run) = (Some(number), None);
    }

    /// An enum's discriminant is hashed as an `isize`, but stored in a byte.
    fn write_isize(&mut self, _: isize) {
        self.scalar(1);
    }

    scalars!(write_u16 u16, write_u32 u32, write_u64 u64, write_u128 u128);

    fn finish(&self) -> u64 {
        0
    }
}
