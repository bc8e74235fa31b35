//! Bounds runs of triangles, so that a ray cast skins few of them. The runtime's `hit/triangles.rs` has the layout.

use glam::Vec3;

/// The most triangles in a cluster, and clusters or groups in a group.
const TRIANGLES: usize = 16;
const MEMBERS: usize = 4;
/// What one more cluster costs, in time and in bytes, counted in triangles.
const COST: f32 = 6.0;

/// What bounds one baked vertex.
#[derive(Clone, Copy)]
pub struct Corner {
    /// The box that its morphs keep it in.
    pub low: Vec3,
    pub high: Vec3,
    /// Its bones, heaviest first. The first fills the places that it does not need.
    pub bones: [u16; 8],
}

#[derive(Clone, Copy)]
struct Box3 {
    low: Vec3,
    high: Vec3,
}

impl Box3 {
    const EMPTY: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// In proportion to the rays that meet it.
    fn area(self) -> f32 {
        let Vec3 { x, y, z } = self.high - self.low;
        x * y + y * z + z * x
    }

    fn centre(self) -> Vec3 {
        self.low.midpoint(self.high)
    }
}

struct Cluster {
    bounds: Box3,
    first: usize,
    count: usize,
    /// The heaviest bone of its first corner.
    home: u16,
    bones: Vec<u16>,
}

/// Empty for a mesh that is too small to gain.
pub fn words(triangles: &[[u32; 3]], corners: &[Corner]) -> Vec<u32> {
    let (mut clusters, mut words, mut first) = (Vec::new(), Vec::new(), 0);
    while first < triangles.len() && triangles.len() > TRIANGLES {
        let cluster = Cluster::starting_at(first, triangles, corners);
        first += cluster.count;
        clusters.push(cluster);
    }
    clusters.sort_by_key(|cluster| cluster.home);
    clusters.chunk_by_mut(|a, b| a.home == b.home).for_each(|limb| write(limb, &mut words));
    words
}

impl Cluster {
    /// It ends where the next triangle would cost rays more inside it than in a cluster of its own.
    fn starting_at(first: usize, triangles: &[[u32; 3]], corners: &[Corner]) -> Self {
        let (mut bounds, mut count, mut bones) = (Box3::EMPTY, 0, Vec::new());
        for triangle in triangles[first..].iter().take(TRIANGLES) {
            let [a, b, c] = triangle.map(|at| &corners[at as usize]);
            let own =
                Box3 { low: a.low.min(b.low).min(c.low), high: a.high.max(b.high).max(c.high) };
            let cost = |bounds: Box3, triangles: usize| bounds.area() * (triangles as f32 + COST);
            if count > 0
                && cost(bounds.union(own), count + 1) > 1.5 * (cost(bounds, count) + cost(own, 1))
            {
                break;
            }
            (bounds, count) = (bounds.union(own), count + 1);
            for bone in [a, b, c].into_iter().flat_map(|corner| &corner.bones) {
                if !bones.contains(bone) {
                    bones.push(*bone);
                }
            }
        }
        Self { bounds, first, count, home: bones[0], bones }
    }
}

/// Writes one cluster, or a group of several.
fn write(clusters: &mut [Cluster], words: &mut Vec<u32>) {
    if let [only] = clusters {
        return header(only.bounds, [only.first, only.count], &only.bones, words);
    }
    let bounds = clusters.iter().map(|cluster| cluster.bounds).fold(Box3::EMPTY, Box3::union);
    let (axis, at) = ((bounds.high - bounds.low).max_position(), words.len());
    let mut bones: Vec<_> = clusters.iter().flat_map(|cluster| &cluster.bones).copied().collect();
    bones.sort_unstable();
    bones.dedup();
    header(bounds, [0, 0], &bones, words);
    clusters.sort_by(|a, b| a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis]));
    let size = if clusters.len() <= MEMBERS { 1 } else { clusters.len().div_ceil(3) };
    clusters.chunks_mut(size).for_each(|member| write(member, words));
    words[at + 6] = words.len() as u32;
}

fn header(bounds: Box3, [start, triangles]: [usize; 2], bones: &[u16], words: &mut Vec<u32>) {
    // A little more, for rounding.
    let (centre, half) = (bounds.centre(), (bounds.high - bounds.low) / 2.0);
    let half = half + half.length() * 1e-3 + centre.length() * 1e-4;
    words.extend(centre.to_array().into_iter().chain(half.to_array()).map(f32::to_bits));
    words.extend([start as u32, (bones.len() << 16 | triangles) as u32]);
    words.extend(
        bones.chunks(2).map(|pair| u32::from(pair[0]) | u32::from(pair[pair.len() - 1]) << 16),
    );
}
