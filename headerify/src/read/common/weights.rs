//! A skin's weights, made into a mesh's influences.

use super::site::Site;
use crate::diagnostic::WarningKind;
use crate::scene::{Influence, Mesh};

/// A weight this far below zero is the rounding of an exporter's normalisation.
const NOISE: f64 = 1e-4;

/// Collects weights one vertex at a time. A slot is an index into the skin's list of joints, and
/// `None` is the bind shape itself.
pub struct Weights {
    /// The bind of the bind shape, and then of each slot, once a vertex uses it.
    binds: Vec<Option<u32>>,
    /// The slot of each bind.
    slots: Vec<Option<usize>>,
    /// The slots and weights of the current vertex.
    run: Vec<(Option<usize>, f64)>,
}

impl Weights {
    pub fn new(slots: usize) -> Self {
        Self { binds: vec![None; slots + 1], slots: Vec::new(), run: Vec::new() }
    }

    /// Whether a weight moves its vertex. If not, its joint need not exist.
    pub fn counts(weight: f64, source: impl Site) -> bool {
        if weight < -NOISE || weight.is_nan() {
            source.warn(WarningKind::BadValue, || {
                format!("a weight in {source} is negative or not a number, and is left out")
            });
        }
        weight > 1e-20
    }

    /// Adds a weight that counts to the current vertex.
    pub fn add(&mut self, slot: Option<usize>, weight: f64) {
        self.run.push((slot, weight));
    }

    /// Gives `mesh` the vertex's weights: merged, normalised and heaviest first. A vertex with none
    /// stays in the bind shape.
    pub fn end_vertex(&mut self, mesh: &mut Mesh) {
        let Self { binds, slots, run } = self;
        run.sort_unstable_by_key(|&(slot, _)| slot);
        run.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            earlier.1 += if same { later.1 } else { 0.0 };
            same
        });
        run.sort_by(|a, b| b.1.total_cmp(&a.1));
        if run.is_empty() {
            run.push((None, 1.0));
        }
        let total: f64 = run.iter().map(|(_, weight)| weight).sum();
        if mesh.influence_starts.is_empty() {
            mesh.influence_starts.push(0);
        }
        for (slot, weight) in run.drain(..) {
            let bind = *binds[slot.map_or(0, |slot| slot + 1)].get_or_insert_with(|| {
                slots.push(slot);
                slots.len() as u32 - 1
            });
            mesh.influences.push(Influence { bind, weight: (weight / total) as f32 });
        }
        mesh.influence_starts.push(mesh.influences.len() as u32);
    }

    /// The slot that each of the mesh's binds must stand for.
    pub fn finish(self) -> Vec<Option<usize>> {
        self.slots
    }
}
