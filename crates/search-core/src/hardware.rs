//! The crate's only `unsafe`: hints to the processor and the kernel, lazily zeroed and mapped
//! memory, memory that passes from one `Vec` to another, and bitsets that threads share.
//!
//! Nothing here depends on a user's trait impl being right.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;

use bytemuck::Pod;
use memmap2::MmapMut;

/// Starts loading `items[index]` into the cache.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Runs `work`, compiled for the vector and bit instructions that x86-64 has had since 2015, if this
/// processor has them. Only code that is inlined into `work` gains.
#[inline(always)]
pub fn with_modern_instructions<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if has_modern_instructions() {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn modern<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: all five features were just detected.
        return unsafe { modern(work) };
    }
    work()
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn has_modern_instructions() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

/// Buffers of this many bytes or more are given huge pages.
pub const HUGE_FROM: usize = 4 << 20;

/// Asks for huge pages under a large buffer, which spares page faults and TLB misses.
pub fn prefer_huge_pages(start: *const u8, bytes: usize) {
    #[cfg(target_os = "linux")]
    if bytes >= HUGE_FROM {
        // Covering whole pages leaves the allocator's mapping in one piece, so it can still grow
        // in place.
        let slack = start.addr() % 4096;
        let first_page = start.cast::<libc::c_void>().wrapping_byte_sub(slack).cast_mut();
        // SAFETY: this advice changes neither the contents nor the validity of any memory, and
        // a range that the kernel dislikes only yields an error.
        unsafe { libc::madvise(first_page, bytes + slack, libc::MADV_HUGEPAGE) };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = (start, bytes);
}

/// Lets several threads set bits in `words`, which stay plain integers for the vector loops.
/// `AtomicU64::from_mut_slice` would do, but 32-bit x86 lacks it.
pub fn as_atomic(words: &mut [u64]) -> &[AtomicU64] {
    let atomics = std::ptr::from_mut(words) as *const [AtomicU64];
    assert!(atomics.cast::<AtomicU64>().is_aligned(), "allocators align words to eight bytes");
    // SAFETY: the two types have the same size and valid values, the alignment was just checked,
    // and the exclusive borrow keeps every other access away for as long as the result lives.
    unsafe { &*atomics }
}

/// Maps a saved table into memory.
#[cfg(feature = "files")]
pub fn map_file(file: &std::fs::File) -> std::io::Result<memmap2::Mmap> {
    // SAFETY: the file must not change while it is mapped. This crate only ever replaces a table
    // by renaming a new file over it, which leaves the old contents in place, and the manual tells
    // users to do the same.
    unsafe { memmap2::Mmap::map(file) }
}

/// The memory of a `Vec`, which a `Vec` of another type may take over.
pub struct Allocation {
    start: *mut u8,
    bytes: usize,
    align: usize,
}

impl Allocation {
    /// Drops the items, and keeps their memory.
    #[inline]
    pub fn of<T>(mut items: Vec<T>) -> Self {
        items.clear();
        let (bytes, align) = (items.capacity() * size_of::<T>(), align_of::<T>());
        Self { start: ManuallyDrop::new(items).as_mut_ptr().cast(), bytes, align }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether it has the very layout of one or more such items.
    pub fn suits(&self, item: Layout) -> bool {
        self.align == item.align() && self.bytes > 0 && self.bytes.is_multiple_of(item.size())
    }

    /// An empty `Vec` in this memory, which must [suit](Self::suits) `T`.
    #[inline]
    pub fn into_vec<T>(self) -> Vec<T> {
        let this = ManuallyDrop::new(self);
        assert!(this.suits(Layout::new::<T>()));
        // SAFETY: the memory is from the global allocator and has no other owner, and an array of
        // this many `T` has exactly its layout.
        unsafe { Vec::from_raw_parts(this.start.cast(), 0, this.bytes / size_of::<T>()) }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if let Ok(layout) = Layout::from_size_align(self.bytes, self.align)
            && self.bytes > 0
        {
            // SAFETY: a `Vec` had this memory from the global allocator with this layout.
            unsafe { std::alloc::dealloc(self.start, layout) }
        }
    }
}

/// A slice of zeros. A large one costs time and memory only where it is touched, which `calloc`
/// does not promise.
pub struct Zeroed<T: Pod> {
    /// Points into whichever owner is in use, so that indexing never asks which.
    items: NonNull<[T]>,
    heap: Vec<T>,
    #[cfg_attr(not(all(target_os = "linux", target_env = "gnu")), expect(dead_code))]
    map: Option<MmapMut>,
}

impl<T: Pod> Zeroed<T> {
    /// Below this many bytes, clearing recycled memory is cheaper than faulting in new pages.
    const MAP_FROM: usize = 4 << 20;

    /// `None` if the memory cannot be had.
    pub fn new(len: usize) -> Option<Self> {
        let bytes = len.checked_mul(size_of::<T>())?;
        if bytes < Self::MAP_FROM || cfg!(not(any(unix, windows))) {
            return Self::on_heap(bytemuck::try_zeroed_vec(len).ok()?);
        }
        let mut map = MmapMut::map_anon(bytes).ok()?;
        let items = NonNull::from(bytemuck::cast_slice_mut(&mut map));
        Some(Self { items, heap: Vec::new(), map: Some(map) })
    }

    /// `len` zeros in the memory of `heap`.
    pub fn within(mut heap: Vec<T>, len: usize) -> Option<Self> {
        heap.clear();
        heap.resize(len, T::zeroed());
        Self::on_heap(heap)
    }

    fn on_heap(mut heap: Vec<T>) -> Option<Self> {
        let items = NonNull::slice_from_raw_parts(NonNull::new(heap.as_mut_ptr())?, heap.len());
        Some(Self { items, heap, map: None })
    }

    /// Gives up its memory, unless that is mapped.
    pub fn into_heap(self) -> Vec<T> {
        self.heap
    }

    /// Says that all of it is about to be used.
    pub fn expect_full_use(&self) {
        let (start, bytes) = (self.items.as_ptr().cast::<u8>(), size_of_val(&**self));
        prefer_huge_pages(start, bytes);
        // Pages that are in use already stay small, unless the kernel is asked to join them.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        if self.map.is_some() {
            // SAFETY: as in `prefer_huge_pages`. Kernels before 6.1 only return an error.
            unsafe { libc::madvise(start.cast(), bytes, libc::MADV_COLLAPSE) };
        }
    }
}

impl<T: Pod> Default for Zeroed<T> {
    fn default() -> Self {
        let items = NonNull::slice_from_raw_parts(NonNull::dangling(), 0);
        Self { items, heap: Vec::new(), map: None }
    }
}

impl<T: Pod> Deref for Zeroed<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `items` is empty, or covers initialised memory that an owner field keeps alive
        // and in place. The owners are never touched again until they drop.
        unsafe { self.items.as_ref() }
    }
}

impl<T: Pod> DerefMut for Zeroed<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and `&mut self` makes the access exclusive.
        unsafe { self.items.as_mut() }
    }
}

// SAFETY: a `Zeroed` owns its items as a `Vec` does.
unsafe impl<T: Pod + Send> Send for Zeroed<T> {}
// SAFETY: a shared `Zeroed` only gives out `&[T]`.
unsafe impl<T: Pod + Sync> Sync for Zeroed<T> {}
