//! The memory behind an owned model.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::panic::{RefUnwindSafe, UnwindSafe};

pub trait Item: Send + Sync + UnwindSafe + RefUnwindSafe + 'static {}
impl<T: Send + Sync + UnwindSafe + RefUnwindSafe + 'static> Item for T {}

/// Arrays that borrow from one another, and are freed together.
///
/// Its slices are typed `'static`, but live only as long as the arena. So it is private to `owned`,
/// which never lends them for longer than a borrow of the arena's owner.
#[derive(Default)]
pub struct Arena(Vec<Box<dyn Item>>);

impl Arena {
    pub fn keep<T: Item>(&mut self, items: Vec<T>) -> &'static [T] {
        // A destructor could read a slice that is already freed.
        const { assert!(!core::mem::needs_drop::<T>()) };
        if items.is_empty() {
            return &[];
        }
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

    pub fn list<T: Item>(&mut self, items: impl IntoIterator<Item = T>) -> &'static [T] {
        self.keep(items.into_iter().collect())
    }
}
