//! Bounds runs of triangles, so that a ray cast skins few of them. The runtime's `hit/triangles.rs` has the layout.

use glam::Vec3;

/// The most triangles in a cluster, and clusters or groups in a group.
const TRIANGLES: usize = 12;
const MEMBERS: usize = 6;

/// What bounds one baked vertex.
#[derive(Clone, Copy)]
pub struct Corner {
    /// The box that its morphs keep it in.
    pub low: Vec3,
    pub high: Vec3,
    /// Its bones, heaviest first. The first fills the places that it does not need.
    pub bones: [u16; 8],
}

struct Cluster {
    centre: Vec3,
    radius: f32,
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
    /// It ends where the order of the triangles jumps to another place.
    fn starting_at(first: usize, triangles: &[[u32; 3]], corners: &[Corner]) -> Self {
        let (mut low, mut high, mut count) = (Vec3::INFINITY, Vec3::NEG_INFINITY, 0);
        for triangle in triangles[first..].iter().take(TRIANGLES) {
            let [a, b, c] = triangle.map(|at| &corners[at as usize]);
            let (own_low, own_high) = (a.low.min(b.low).min(c.low), a.high.max(b.high).max(c.high));
            let grown = (low.min(own_low), high.max(own_high));
            if count > 0
                && grown.0.distance(grown.1)
                    > 1.5 * (low.distance(high) + own_low.distance(own_high))
            {
                break;
            }
            (low, high, count) = (grown.0, grown.1, count + 1);
        }
        let own = || {
            triangles[first..first + count].as_flattened().iter().map(|&at| &corners[at as usize])
        };
        let (centre, mut bones) = (low.midpoint(high), Vec::new());
        for bone in own().flat_map(|corner| &corner.bones) {
            if !bones.contains(bone) {
                bones.push(*bone);
            }
        }
        let reach = |corner: &Corner| {
            (corner.low - centre).abs().max((corner.high - centre).abs()).length()
        };
        Self {
            centre,
            radius: own().map(reach).fold(0.0, f32::max),
            first,
            count,
            home: bones[0],
            bones,
        }
    }
}

/// Writes one cluster, or a group of several.
fn write(clusters: &mut [Cluster], words: &mut Vec<u32>) {
    if let [only] = clusters {
        return header(only.centre, only.radius, [only.first, only.count], &only.bones, words);
    }
    let low = clusters
        .iter()
        .map(|cluster| cluster.centre - cluster.radius)
        .fold(Vec3::INFINITY, Vec3::min);
    let high = clusters
        .iter()
        .map(|cluster| cluster.centre + cluster.radius)
        .fold(Vec3::NEG_INFINITY, Vec3::max);
    let (centre, axis, at) = (low.midpoint(high), (high - low).max_position(), words.len());
    let radius = clusters
        .iter()
        .map(|cluster| cluster.centre.distance(centre) + cluster.radius)
        .fold(0.0, f32::max);
    let mut bones: Vec<_> = clusters.iter().flat_map(|cluster| &cluster.bones).copied().collect();
    bones.sort_unstable();
    bones.dedup();
    header(centre, radius, [0, 0], &bones, words);
    clusters.sort_by(|a, b| a.centre[axis].total_cmp(&b.centre[axis]));
    let size = if clusters.len() <= MEMBERS { 1 } else { clusters.len().div_ceil(3) };
    clusters.chunks_mut(size).for_each(|member| write(member, words));
    words[at + 4] = words.len() as u32;
}

fn header(
    centre: Vec3,
    radius: f32,
    [start, triangles]: [usize; 2],
    bones: &[u16],
    words: &mut Vec<u32>,
) {
    // A little more, for rounding.
    let radius = radius * 1.001 + centre.length() * 1e-5;
    words.extend(centre.extend(radius).to_array().map(f32::to_bits));
    words.extend([start as u32, (bones.len() << 16 | triangles) as u32]);
    words.extend(
        bones.chunks(2).map(|pair| u32::from(pair[0]) | u32::from(pair[pair.len() - 1]) << 16),
    );
}
