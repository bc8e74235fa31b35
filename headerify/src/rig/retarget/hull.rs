//! The outermost points of a body's skin, by region, for keeping it out of the floor.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};

use crate::rig::humanoid::{Body, Humanoid, Part, Role, Side};
use crate::rig::skin::{self, Vertex};
use crate::scene::Scene;

/// More vertices than this are subsampled.
const MAX_VERTICES: usize = 60_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Region {
    Trunk,
    Head,
    /// Hair, a tail or a cape: what hangs from the trunk or the head on joints of its own.
    Loose,
    UpperArm(Side),
    /// With the forearm.
    Hand(Side),
    /// The thighs and the shins.
    Legs,
    Feet,
}

/// A sphere that is fixed to a joint.
#[derive(Clone, Copy)]
struct HullPoint {
    region: Region,
    joint: usize,
    /// In the joint's space.
    offset: DVec3,
    radius: f64,
}

/// A chain of loose joints, which can swing clear of the floor.
pub struct Strand {
    pub root: usize,
    /// Its middle, in the root's space.
    pub centre: DVec3,
    pub hull: Hull,
}

pub struct Hull(Vec<HullPoint>);

impl Hull {
    /// A skeleton with no skin is given a person's usual thickness.
    pub fn of_humanoid(scene: &Scene, Humanoid { map, body, limbs }: &Humanoid) -> Self {
        // Each joint's role, or else that of the nearest one that carries it.
        let mut owners: Vec<Option<(Role, usize)>> = vec![None; body.rest.len()];
        for &joint in &body.hierarchy.order {
            let own = map.role_of(joint).filter(|role| role.part != Part::Root);
            let carrier = body.hierarchy.carriers[joint].and_then(|carrier| owners[carrier]);
            owners[joint] = own.map(|role| (role, joint)).or(carrier);
        }
        let mut parts: Vec<Vec<Vertex>> = owners.iter().map(|_| Vec::new()).collect();
        for vertex in skin::of_part(scene, |joint| owners[joint].is_some()) {
            parts[owners[vertex.joint].map_or(0, |(_, owner)| owner)].push(vertex);
        }
        let at = |joint: usize| body.frame * body.rest[joint].translation;
        let ([_, knee, _], [_, elbow, hand]) = (limbs.legs[0], limbs.arms[0]);
        let region = |vertex: &Vertex| {
            let (role, owner) = owners[vertex.joint]?;
            let is_hem = (vertex.position - at(knee)).dot(body.frame.y_axis) < 0.0;
            let is_held = vertex.position.distance(at(owner)) > 1.5 * at(elbow).distance(at(hand));
            match region_of(role) {
                Region::Trunk | Region::Head
                    if is_hem || owner != vertex.joint && !vertex.is_rigid =>
                {
                    Some(Region::Loose)
                }
                Region::Hand(_) if is_held && role.part != Part::LowerArm => None,
                region => Some(region),
            }
        };
        let skin = parts.into_iter().flat_map(skin::without_props);
        let hull = Self::around(
            body,
            skin.filter_map(|vertex| Some((region(&vertex)?, vertex))).collect(),
        );
        if !hull.0.is_empty() {
            return hull;
        }
        let ball = |(role, joints): (Role, &[usize])| {
            let (region, joint) = (region_of(role), joints[0]);
            let radius = match region {
                Region::Trunk | Region::Head => 0.11,
                Region::Hand(_) => 0.02,
                _ => 0.05,
            };
            let is_core = !matches!(role.part, Part::Root | Part::Shoulder | Part::Neck);
            is_core.then_some(HullPoint {
                region,
                joint,
                offset: DVec3::ZERO,
                radius: radius * body.size,
            })
        };
        Self(map.iter().filter_map(ball).collect())
    }

    /// The whole skin as one trunk.
    pub fn of_animal(scene: &Scene, body: &Body) -> Self {
        let skin = skin::without_props(skin::of_part(scene, |_| true));
        Self::around(body, skin.into_iter().map(|vertex| (Region::Trunk, vertex)).collect())
    }

    fn around(body: &Body, mut skin: Vec<(Region, Vertex)>) -> Self {
        let steps = || (-2..=2).map(f64::from);
        let grid = steps()
            .flat_map(|x| steps().flat_map(move |y| steps().map(move |z| DVec3::new(x, y, z))));
        let directions: Vec<_> =
            grid.filter(|direction| direction.abs().max_element() == 2.0).collect();
        let stride = skin.len().div_ceil(MAX_VERTICES).max(1);
        skin.sort_by_key(|(region, vertex)| (vertex.joint, *region == Region::Loose));
        let mut points = Vec::new();
        for group in skin.chunk_by(|a, b| (a.0, a.1.joint) == (b.0, b.1.joint)) {
            let (region, joint) = (group[0].0, group[0].1.joint);
            let outermost = |direction: &DVec3| {
                let mut best = (f64::NEG_INFINITY, 0);
                for index in (0..group.len()).step_by(stride) {
                    let extent = group[index].1.position.dot(*direction);
                    if extent > best.0 {
                        best = (extent, index);
                    }
                }
                best.1
            };
            let mut chosen: Vec<_> = directions.iter().map(outermost).collect();
            chosen.sort_unstable();
            chosen.dedup();
            let into = body.rest[joint].inverse() * DAffine3::from_mat3(body.frame.transpose());
            let offsets =
                chosen.into_iter().map(|index| into.transform_point3(group[index].1.position));
            let offsets = offsets.filter(|offset| offset.is_finite());
            points.extend(offsets.map(|offset| HullPoint { region, joint, offset, radius: 0.0 }));
        }
        Self(points)
    }

    /// Groups the loose points by the root of each chain. A joint that carries a part of the body
    /// is in no chain.
    pub fn strands(&self, Humanoid { map, body, .. }: &Humanoid) -> Vec<Strand> {
        let lineage = |joint: usize| {
            std::iter::successors(Some(joint), |&below| body.hierarchy.carriers[below])
        };
        let mut is_above_body = vec![false; body.rest.len()];
        map.iter()
            .flat_map(|(_, joints)| joints)
            .flat_map(|&joint| lineage(joint))
            .for_each(|joint| is_above_body[joint] = true);
        let mut chains = BTreeMap::<_, Vec<_>>::new();
        for point in self.0.iter().filter(|point| point.region == Region::Loose) {
            let root = lineage(point.joint).take_while(|&joint| !is_above_body[joint]).last();
            root.into_iter().for_each(|root| chains.entry(root).or_default().push(*point));
        }
        let strand = |(root, points): (usize, Vec<HullPoint>)| {
            let sum: DVec3 = points
                .iter()
                .map(|point| body.rest[point.joint].transform_point3(point.offset))
                .sum();
            Strand {
                root,
                centre: body.rest[root].inverse().transform_point3(sum / points.len() as f64),
                hull: Self(points),
            }
        };
        chains.into_iter().map(strand).collect()
    }

    /// Each point, in a pose.
    pub fn points<'a>(&'a self, pose: &'a [DAffine3]) -> impl Iterator<Item = DVec3> + 'a {
        self.0.iter().map(|point| pose[point.joint].transform_point3(point.offset))
    }

    /// The height of the lowest point of some regions, which is infinite if they have none.
    pub fn lowest(&self, pose: &[DAffine3], regions: &[Region]) -> f64 {
        let mut lowest = f64::INFINITY;
        for HullPoint { region, joint, offset, radius } in &self.0 {
            if regions.contains(region) {
                let DAffine3 { matrix3: axes, translation } = &pose[*joint];
                let height =
                    axes.x_axis.y * offset.x + axes.y_axis.y * offset.y + axes.z_axis.y * offset.z;
                lowest = lowest.min(translation.y + height - radius);
            }
        }
        lowest
    }
}

fn region_of(Role { side, part }: Role) -> Region {
    match (part, side) {
        (Part::Neck | Part::Head, _) => Region::Head,
        (Part::Shoulder, _) | (_, None) => Region::Trunk,
        (Part::UpperArm, Some(side)) => Region::UpperArm(side),
        (Part::UpperLeg | Part::LowerLeg, _) => Region::Legs,
        (Part::Foot | Part::Toes, _) => Region::Feet,
        (_, Some(side)) => Region::Hand(side),
    }
}
