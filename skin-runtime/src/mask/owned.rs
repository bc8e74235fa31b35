//! A mask that borrows nothing, and can be saved.

use alloc::vec::Vec;

use super::{Coverage, Exceptions, Mask};
use crate::Joint;

/// A copy of a [`Mask`].
#[derive(Clone, Debug)]
pub struct OwnedMask {
    is_all: bool,
    /// Its roots, and its two lists of exceptions.
    joints: [Vec<Joint>; 3],
    weights: Vec<f32>,
    bits: [u32; 8],
}

impl OwnedMask {
    /// The mask that [`words`](Self::words) gave.
    #[must_use]
    pub fn from_words(words: &[u32]) -> Option<Self> {
        let (&[is_all, roots, first, second, ref bits @ ..], mut rest) =
            words.split_first_chunk::<12>()?;
        let mut list = |len: u32| {
            let rows = rest.split_off(..(len as usize).checked_mul(4)?)?.as_chunks().0;
            let joint = |&[skeleton, id, range, rig]: &[u32; 4]| {
                let [index, end, anchor, rig_len] = bytemuck::must_cast([range, rig]);
                Joint { skeleton, id, index, end, anchor, rig_len }
            };
            Some(rows.iter().map(joint).collect())
        };
        let joints = [list(roots)?, list(first)?, list(second)?];
        Some(Self {
            is_all: is_all != 0,
            joints,
            weights: bytemuck::must_cast_slice(rest).to_vec(),
            bits: *bits,
        })
    }

    /// A mask as numbers, which are the same on every machine.
    #[must_use]
    pub fn words(mask: &Mask<'_>) -> Vec<u32> {
        let lists = [mask.roots(), mask.except.lists[0], mask.except.lists[1]];
        let mut words = alloc::vec![u32::from(mask.coverage == Coverage::All)];
        words.extend(lists.map(|list| list.len() as u32));
        words.extend(bytemuck::must_cast::<_, [u32; 8]>(mask.except.bits));
        for &Joint { skeleton, id, index, end, anchor, rig_len } in lists.into_iter().flatten() {
            let [range, rig]: [u32; 2] = bytemuck::must_cast([index, end, anchor, rig_len]);
            words.extend([skeleton, id, range, rig]);
        }
        if let Coverage::Weights(weights) = mask.coverage {
            words.extend(weights.iter().copied().map(f32::to_bits));
        }
        words
    }

    /// Borrows it as a [`Mask`].
    #[must_use]
    pub fn mask(&self) -> Mask<'_> {
        let [roots, first, second] = &self.joints;
        let coverage = match (self.is_all, &self.weights[..]) {
            (true, _) => Coverage::All,
            (_, []) => Coverage::Subtrees(roots),
            (_, weights) => Coverage::Weights(weights),
        };
        Mask {
            coverage,
            except: Exceptions { lists: [first, second], bits: bytemuck::must_cast(self.bits) },
        }
    }
}
