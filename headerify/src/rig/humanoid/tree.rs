//! A skeleton at rest, arranged for finding its parts.

use glam::DVec3;

use super::words::Name;
use crate::scene::Scene;

pub struct Tree<'a> {
    pub scene: &'a Scene,
    pub names: Vec<Name>,
    /// Each joint's position in model space.
    pub positions: Vec<DVec3>,
    /// Whether any vertex follows each joint.
    pub is_skinned: Vec<bool>,
    /// Whether each joint could be a part of the body, and is no control, prop or socket.
    pub is_usable: Vec<bool>,
    /// The first joint after each one's subtree.
    ends: Vec<usize>,
    /// The length of the longest path down from each joint, and the child that it goes through.
    longest: Vec<(f64, Option<usize>)>,
    span: f64,
}

impl<'a> Tree<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let count = scene.joints.len();
        let names: Vec<_> = scene.joints.iter().map(|joint| Name::new(&joint.name)).collect();
        let positions: Vec<_> =
            scene.rest_in_model_space().iter().map(|rest| rest.translation).collect();
        let mut is_skinned = vec![false; count];
        for mesh in scene.meshes.iter().filter(|mesh| mesh.binds.len() > 1) {
            for influence in &mesh.influences {
                if let Some(joint) = mesh.binds[influence.bind as usize].joint {
                    is_skinned[joint] = true;
                }
            }
        }
        // Rigify keeps several copies of each bone, of which those called `DEF-` move the mesh.
        let is_rigify = names.iter().filter(|name| name.has_word(&["def"])).count() >= 12;
        let has_bones =
            scene.joints.iter().filter(|joint| joint.is_bone).count() >= count.div_ceil(2).min(12);
        let is_usable = |joint: usize| {
            let is_bone = scene.joints[joint].is_bone || is_skinned[joint] || !has_bones;
            let is_control = names[joint].is_helper() && !is_skinned[joint];
            is_bone && !is_control && (!is_rigify || names[joint].has_word(&["def"]))
        };
        let is_usable: Vec<_> = (0..count).map(is_usable).collect();

        let (mut ends, mut longest) = (Vec::from_iter(1..=count), vec![(0.0, None); count]);
        for joint in (0..count).rev() {
            let Some(parent) = scene.joints[joint].parent else { continue };
            ends[parent] = ends[parent].max(ends[joint]);
            let length = longest[joint].0 + positions[joint].distance(positions[parent]);
            if is_usable[joint] && length >= longest[parent].0 {
                longest[parent] = (length, Some(joint));
            }
        }
        // A clip file keeps its cameras and lights, which may be far from the body.
        let corner = |pick: fn(DVec3, DVec3) -> DVec3| {
            let body = (0..count).filter(|&joint| is_usable[joint]);
            body.map(|joint| positions[joint]).reduce(pick).unwrap_or_default()
        };
        let span = corner(DVec3::min).distance(corner(DVec3::max));
        Self { scene, names, positions, is_skinned, is_usable, ends, longest, span }
    }

    pub fn parent(&self, joint: usize) -> Option<usize> {
        self.scene.joints[joint].parent
    }

    pub fn usable(&self) -> impl Iterator<Item = usize> {
        (0..self.positions.len()).filter(|&joint| self.is_usable[joint])
    }

    /// Whether `joint` is `above`, or below it.
    pub fn contains(&self, above: usize, joint: usize) -> bool {
        (above..self.ends[above]).contains(&joint)
    }

    /// The usable joints below one, parents first.
    pub fn below(&self, joint: usize) -> impl Iterator<Item = usize> {
        (joint + 1..self.ends[joint]).filter(|&below| self.is_usable[below])
    }

    pub fn children(&self, joint: usize) -> impl Iterator<Item = usize> {
        let all = std::iter::successors(Some(joint + 1), |&child| self.ends.get(child).copied());
        all.take_while(move |&child| child < self.ends[joint]).filter(|&c| self.is_usable[c])
    }

    /// A joint, and the longest path down from it.
    pub fn path_from(&self, joint: usize) -> Vec<usize> {
        std::iter::successors(Some(joint), |&above| self.longest[above].1).collect()
    }

    /// The length of that path.
    pub fn reach(&self, joint: usize) -> f64 {
        self.longest[joint].0
    }

    /// A joint, its parent, and so on.
    pub fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::once(joint).chain(self.scene.ancestors(joint))
    }

    /// The lowest joint that contains all of `joints`.
    pub fn common_ancestor(&self, joints: &[usize]) -> Option<usize> {
        let mut lineage = self.lineage(*joints.first()?);
        lineage.find(|&above| joints.iter().all(|&joint| self.contains(above, joint)))
    }

    pub fn distance(&self, a: usize, b: usize) -> f64 {
        self.positions[a].distance(self.positions[b])
    }

    /// The diagonal of the box around the joints.
    pub fn span(&self) -> f64 {
        self.span
    }

    /// Whether it is at its parent's position.
    pub fn is_on_parent(&self, joint: usize) -> bool {
        self.parent(joint).is_some_and(|parent| self.distance(joint, parent) <= 1e-3 * self.span)
    }

    /// The joint nearest to a point, or the first of equals.
    pub fn nearest(&self, joints: impl IntoIterator<Item = usize>, to: DVec3) -> Option<usize> {
        let gap = |&joint: &usize| self.positions[joint].distance(to);
        joints.into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }
}
