//! The memory behind an owned model.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::panic::{RefUnwindSafe, UnwindSafe};

pub trait Item: Send + Sync + UnwindSafe + RefUnwindSafe + 'static {}
impl<T: Send + Sync + UnwindSafe + RefUnwindSafe + 'static> Item for T {}

/// Arrays that borrow from one another, and are freed together.
///
/// What it gives out is called `'static`, but lives only as long as it does. So it is private to
/// `owned`, which lends nothing for longer than a borrow of the arena's owner.
#[derive(Default)]
pub struct Arena(Vec<Box<dyn Item>>);

impl Arena {
    pub fn keep<T: Item>(&mut self, items: Vec<T>) -> &'static [T] {
        // Nothing in here may look at its neighbours as they are freed.
        const { assert!(!core::mem::needs_drop::<T>()) };
        let (start, len) = (items.as_ptr(), items.len());
        self.0.push(Box::new(items));
        // SAFETY: a vector's items stay where they are when it moves, and this one is not touched
        // again until the arena drops. Safe Rust has no way to store a borrow beside its owner.
        #[allow(unsafe_code)]
        unsafe {
            core::slice::from_raw_parts(start, len)
        }
    }

    pub fn one<T: Item>(&mut self, item: T) -> &'static T {
        &self.keep(alloc::vec![item])[0]
    }

    pub fn copy<T: Item + Copy>(&mut self, items: &[T]) -> &'static [T] {
        self.keep(items.to_vec())
    }

    pub fn map<T, U: Item>(
        &mut self,
        items: &[T],
        mut each: impl FnMut(&mut Self, &T) -> U,
    ) -> &'static [U] {
        let items = items.iter().map(|item| each(self, item)).collect();
        self.keep(items)
    }

    pub fn text(&mut self, text: &str) -> &'static str {
        str::from_utf8(self.copy(text.as_bytes())).expect("a copy of text is text")
    }

    /// Words that start a cache line, as those of generated code do.
    pub fn aligned(&mut self, words: &[u32]) -> &'static [u32] {
        let mut padded = alloc::vec![0; words.len() + 15];
        let start = padded.as_ptr().addr().wrapping_neg() % 64 / 4;
        padded[start..][..words.len()].copy_from_slice(words);
        &self.keep(padded)[start..][..words.len()]
    }
}
