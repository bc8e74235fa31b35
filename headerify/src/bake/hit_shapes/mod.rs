//! Fits a capsule to each limb, from the triangles that it moves.

mod anatomy;
mod capsule;

use glam::{DVec3, Vec3};
use skin_runtime::internal::{HitShapeRow, MAX_SHAPES};

pub use self::anatomy::Anatomy;
use self::anatomy::Segment;
use self::capsule::{Capsule, SurfacePoint};
use super::bones::{largest_scale, skin};
use super::rest::Rig;
use crate::scene::Scene;

/// A larger model is subsampled to about this many triangles.
const TRIANGLES: usize = 3000;
/// The twist, spread and bend limits of a non-humanoid, in radians.
const CREATURE_LIMITS: [f32; 3] = [0.35, 0.6, 0.6];

pub fn fit(scene: &Scene, rig: &Rig, anatomy: Option<&Anatomy>) -> Vec<HitShapeRow> {
    let Surfaces { skins, props } = Surfaces::of(scene, rig);
    let creature;
    let Anatomy { segments, owners, .. } = match anatomy {
        Some(anatomy) => anatomy,
        None => {
            creature = of_creature(rig, if skins.is_empty() { &props } else { &skins });
            &creature
        }
    };
    let (mut rows, mut row_of) = (Vec::<HitShapeRow>::new(), Vec::<Option<usize>>::new());
    for (index, segment) in segments.iter().enumerate() {
        let own = |samples: &[(usize, SurfacePoint)]| {
            samples
                .iter()
                .filter(|(joint, _)| owners[*joint] == Some(index))
                .map(|(_, sample)| *sample)
                .collect::<Vec<_>>()
        };
        // Use props only where there is no skin, as on a robot's limbs. Otherwise a prop is a sword
        // or a hat.
        let samples =
            Some(own(&skins)).filter(|skin| !skin.is_empty()).unwrap_or_else(|| own(&props));
        let position = |joint: usize| rig.rest_world[joint].translation.as_vec3();
        let child =
            segments.iter().find(|other| other.parent == Some(index)).map(|child| child.joint);
        let neighbour = child.or(rig.parents[segment.joint]).unwrap_or(segment.joint);
        let bone = segment.end.map(|end| [position(segment.joint), position(end)]);
        let capsule = Capsule::fit(&samples, bone, position(neighbour) - position(segment.joint));
        let parent =
            segment.parent.and_then(|parent| row_of[parent]).or((!rows.is_empty()).then_some(0));
        let row = capsule.map(|capsule| {
            row(
                rig,
                segments,
                segment,
                capsule,
                parent.map(|parent| (parent, rows[parent].joint.into())),
            )
        });
        let row = row.filter(|row| {
            bytemuck::cast_slice::<_, f32>(&[*row])[1..].iter().all(|number| number.is_finite())
        });
        row_of.push(if row.is_some() { Some(rows.len()) } else { parent });
        rows.extend(row);
    }
    let mass: f32 = rows.iter().map(|row| row.mass).sum();
    rows.iter_mut().for_each(|row| row.mass /= mass);
    rows
}

/// `parent` is a row and its joint.
fn row(
    rig: &Rig,
    segments: &[Segment],
    segment: &Segment,
    capsule: Capsule,
    parent: Option<(usize, usize)>,
) -> HitShapeRow {
    let (world, is_known) = (rig.rest_world[segment.joint], segment.mass > 0.0);
    let mut ends = capsule.ends.map(|end| world.inverse().transform_point3(end.as_dvec3()));
    ends.sort_by(|a, b| a.length().total_cmp(&b.length()));
    let along = ends[1].normalize_or(DVec3::Y);
    let axes = if is_known { segment.axes } else { [along, along.any_orthonormal_vector()] };
    let in_model = match segment.parent.filter(|_| is_known) {
        Some(above) => {
            segment.parent_axes.map(|axis| rig.rest_world[segments[above].joint].matrix3 * axis)
        }
        None => axes.map(|axis| world.matrix3 * axis),
    };
    let into_parent =
        rig.rest_world[parent.map_or(segment.joint, |(_, joint)| joint)].matrix3.inverse();
    HitShapeRow {
        joint: segment.joint as u16,
        parent: parent.map_or(u16::MAX, |(row, _)| row as u16),
        ends: ends.map(|end| end.as_vec3().into()),
        radius: capsule.radius / largest_scale(&world) as f32,
        mass: if is_known {
            segment.mass
        } else {
            (capsule.volume() / rig.diagonal.powi(3)).max(1e-9)
        },
        limits: segment.limits,
        axes: axes.map(|axis| axis.as_vec3().into()),
        parent_axes: in_model.map(|axis| (into_parent * axis).normalize_or_zero().as_vec3().into()),
    }
}

/// Points of the meshes at rest, each with the joint that moves it most.
struct Surfaces {
    skins: Vec<(usize, SurfacePoint)>,
    props: Vec<(usize, SurfacePoint)>,
}

impl Surfaces {
    fn of(scene: &Scene, rig: &Rig) -> Self {
        let shown =
            || scene.meshes.iter().zip(&rig.bones.of_binds).filter(|(mesh, _)| !mesh.is_hidden);
        let count: usize =
            shown().flat_map(|(mesh, _)| &mesh.submeshes).map(|part| part.triangles.len()).sum();
        let mut is_loose: Vec<_> = scene.joints.iter().map(|joint| joint.is_added).collect();
        scene.avatar.springs.iter().for_each(|spring| is_loose[spring.joint] = true);
        rig.parents.iter().enumerate().for_each(|(joint, parent)| {
            is_loose[joint] |= parent.is_some_and(|parent| is_loose[parent])
        });
        let mut surfaces = Self { skins: Vec::new(), props: Vec::new() };
        for (mesh, of_binds) in shown() {
            for corners in mesh
                .submeshes
                .iter()
                .flat_map(|part| &part.triangles)
                .step_by(count.div_ceil(TRIANGLES))
            {
                let points = corners.map(|at| {
                    skin(
                        mesh.positions[at as usize],
                        mesh.influences_of(at as usize),
                        of_binds,
                        &rig.rest_bones,
                    )
                });
                let (area, sum) = (
                    (points[1] - points[0]).cross(points[2] - points[0]).length(),
                    points.iter().sum::<Vec3>(),
                );
                for (&corner, point) in corners.iter().zip(points) {
                    let joint =
                        mesh.binds[mesh.influences_of(corner as usize)[0].bind as usize].joint;
                    let Some(joint) = joint.filter(|&joint| !is_loose[joint] && area.is_normal())
                    else {
                        continue;
                    };
                    let list = if joint < rig.order.identity.rig_len.into() {
                        &mut surfaces.skins
                    } else {
                        &mut surfaces.props
                    };
                    // Moved in from the corner, towards the middle of its third of the triangle.
                    list.push((joint, SurfacePoint { point: point.lerp(sum / 3.0, 0.25), area }));
                }
            }
        }
        surfaces
    }
}

/// Segments for a non-humanoid, with no mass yet. Joints with too little surface merge into their
/// parents, until few enough are left.
fn of_creature(rig: &Rig, samples: &[(usize, SurfacePoint)]) -> Anatomy {
    let (count, rig_len) = (rig.parents.len(), usize::from(rig.order.identity.rig_len));
    let choose = |min_area: f32| {
        let (mut areas, mut chosen) = (vec![0.0; count], Vec::new());
        samples.iter().for_each(|(joint, sample)| areas[*joint] += sample.area);
        for joint in (0..count).rev() {
            match rig.parents[joint] {
                _ if joint < rig_len && areas[joint] > min_area => chosen.push(joint),
                Some(parent) => areas[parent] += areas[joint],
                None => {}
            }
        }
        chosen.reverse();
        chosen
    };
    let total: f32 = samples.iter().map(|(_, sample)| sample.area).sum();
    let chosen = [120.0, 80.0, 50.0, 32.0]
        .map(|parts| total / parts)
        .into_iter()
        .map(choose)
        .find(|chosen| chosen.len() <= MAX_SHAPES)
        .unwrap_or_default();
    let (mut segments, mut owners) = (Vec::new(), Vec::<Option<usize>>::new());
    for (joint, parent) in rig.parents.iter().enumerate() {
        let (parent, own) =
            (parent.and_then(|parent| owners[parent]), chosen.binary_search(&joint).ok());
        let axes = [DVec3::ZERO; 2];
        segments.extend(own.map(|_| Segment {
            joint,
            parent,
            end: None,
            mass: 0.0,
            limits: CREATURE_LIMITS,
            axes,
            parent_axes: axes,
        }));
        owners.push(own.or(parent));
    }
    Anatomy { segments, owners, legs: Vec::new() }
}
