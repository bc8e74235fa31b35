//! A crowd's members on the CPU, and which of them have changed.

use std::vec::Vec;

use crate::gpu::culling::State;

#[derive(Default)]
pub struct Roster {
    pub states: Vec<State>,
    /// Each member that has changed since the last update, once.
    pub changed: Vec<u32>,
    has_changed: Vec<bool>,
    /// The indices of the members that were removed.
    vacant: Vec<u32>,
}

impl Roster {
    pub fn insert(&mut self, state: State) -> usize {
        let index = self.vacant.pop().map_or(self.states.len(), |index| index as usize);
        if index == self.states.len() {
            self.states.push(state);
            self.has_changed.push(false);
        }
        self.write(index, state);
        index
    }

    #[inline]
    #[track_caller]
    pub fn set(&mut self, index: usize, state: State) {
        assert!(self.contains(index), "the crowd has no member {index}");
        self.write(index, state);
    }

    #[track_caller]
    pub fn remove(&mut self, index: usize) {
        self.set(index, bytemuck::Zeroable::zeroed());
        self.vacant.push(index as u32);
    }

    pub fn len(&self) -> usize {
        self.states.len() - self.vacant.len()
    }

    pub fn forget_changes(&mut self) {
        self.changed.drain(..).for_each(|index| self.has_changed[index as usize] = false);
    }

    #[inline]
    fn contains(&self, index: usize) -> bool {
        // With no vacant index, the old state need not be read, which avoids a cache miss.
        index < self.states.len() && (self.vacant.is_empty() || self.states[index].is_present())
    }

    #[inline]
    fn write(&mut self, index: usize, state: State) {
        self.states[index] = state;
        if !core::mem::replace(&mut self.has_changed[index], true) {
            self.changed.push(index as u32);
        }
    }
}
