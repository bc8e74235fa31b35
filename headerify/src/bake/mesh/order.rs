//! Orders triangles for the GPU's vertex cache, and vertices for its memory fetches.

use optimesh::vcacheoptimizer::optimize_vertex_cache_fifo;

/// The assumed size of the vertex cache. Underestimating costs less than overestimating.
const CACHE_SIZE: u32 = 16;
const UNSEEN: u32 = u32::MAX;

pub struct VertexOrderer {
    /// A new number for each vertex. It is all `UNSEEN` between calls, so that many small submeshes
    /// take linear time together.
    numbers: Vec<u32>,
}

impl VertexOrderer {
    pub fn new(vertices: usize) -> Self {
        Self { numbers: vec![UNSEEN; vertices] }
    }

    /// Numbers vertices from 0 as `indices` first use them, and returns each one's old number.
    pub fn renumber(&mut self, indices: &mut [u32]) -> Vec<u32> {
        let mut old = Vec::new();
        for index in indices {
            let number = &mut self.numbers[*index as usize];
            if *number == UNSEEN {
                *number = old.len() as u32;
                old.push(*index);
            }
            *index = *number;
        }
        old.iter().for_each(|&vertex| self.numbers[vertex as usize] = UNSEEN);
        old
    }

    pub fn order(&mut self, triangles: &mut [[u32; 3]]) {
        let old = self.renumber(triangles.as_flattened_mut());
        let indices = triangles.as_flattened_mut();
        let mut ordered = vec![0; indices.len()];
        // The FIFO method takes linear time, however many triangles share a vertex.
        optimize_vertex_cache_fifo(&mut ordered, indices, old.len(), CACHE_SIZE);
        indices.iter_mut().zip(ordered).for_each(|(index, new)| *index = old[new as usize]);
    }
}
