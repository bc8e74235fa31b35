//! How each node moves in a take.
//!
//! Most nodes have plain curves for translation, rotation and scale, which become a [`Motion`]
//! exactly, with no key added. The rest are evaluated by ufbx and fitted: those with layers, with
//! moving pivots, or under a scale that they do not inherit plainly.

use glam::{DAffine3, DMat3, DVec3, EulerRot};
use ufbx::RotationOrder;

use super::take::{Driver, FbxTake, axis_rotation};
use crate::read::common::{Item, Quota, Result};
use crate::read::common::{Signal, fit};
use crate::read::fbx::graph::{FbxGraph, MIN_SCALE};
use crate::read::fbx::math::property;
use crate::scene::{Curve, KeySide, Motion, Operation};

const TRANSLATION: &str = "Lcl Translation";
const ROTATION: &str = "Lcl Rotation";
const SCALING: &str = "Lcl Scaling";
/// All that a node's transform is made of.
const TRANSFORM: [&str; 10] = [
    TRANSLATION,
    ROTATION,
    SCALING,
    "PreRotation",
    "PostRotation",
    "RotationOrder",
    "RotationOffset",
    "RotationPivot",
    "ScalingOffset",
    "ScalingPivot",
];

/// Scales that differ by this fraction differ only by an `f32`'s rounding.
const SCALE_NOISE: f64 = 2e-6;

/// What a take does to a node's total scale.
#[derive(Clone, Copy)]
struct TotalScale {
    is_driven: bool,
    /// `None` if it changes.
    steady: Option<DVec3>,
}

pub struct NodeSampler<'a> {
    graph: &'a FbxGraph<'a>,
    take: &'a FbxTake<'a>,
    /// For each node whose scale a wanted node undoes.
    scales: Vec<TotalScale>,
}

impl<'a> NodeSampler<'a> {
    /// Reads only the curves that affect the `wanted` nodes.
    pub fn new(
        graph: &'a FbxGraph<'a>,
        take: &'a FbxTake<'a>,
        wanted: impl Iterator<Item = usize>,
    ) -> Result<Self> {
        Quota::Steps.spend(graph.nodes.len(), take.site)?;
        let mut matters = vec![false; graph.nodes.len()];
        for parent in wanted.filter_map(|node| graph.nodes[node].undone) {
            for node in graph.scale_chain(parent) {
                if std::mem::replace(&mut matters[node], true) {
                    break;
                }
            }
        }
        let mut sampler = Self { graph, take, scales: Vec::new() };
        for (index, node) in graph.nodes.iter().enumerate() {
            let at_rest = TotalScale { is_driven: false, steady: Some(node.total_scale) };
            sampler.scales.push(if matters[index] { sampler.total_scale(index)? } else { at_rest });
        }
        Ok(sampler)
    }

    fn total_scale(&self, index: usize) -> Result<TotalScale> {
        let node = &self.graph.nodes[index];
        let drivers = self.take.drivers(&node.fbx.element, &[SCALING])?;
        let own = match drivers[..] {
            [] => Some(node.fbx.local_transform.scale),
            [driver] if driver.is_direct => {
                let curves = self.scale_curves(driver)?;
                let [x, y, z] =
                    curves.each_ref().map(|curve| curve.at(self.take.start, KeySide::After));
                curves.iter().all(Curve::is_constant).then_some(ufbx::Vec3 { x, y, z })
            }
            _ => None,
        };
        let unscaled = TotalScale { is_driven: false, steady: Some(DVec3::ONE) };
        let above = node.scale_source.map_or(unscaled, |source| self.scales[source]);
        Ok(TotalScale {
            is_driven: above.is_driven || !drivers.is_empty(),
            steady: own.zip(above.steady).map(|(own, above)| node.own_scale(own) * above),
        })
    }

    /// A baked take keys every scale at every frame, and rounding makes it seem to change.
    fn scale_curves(&self, driver: Driver<'a>) -> Result<[Curve; 3]> {
        Ok(self.take.curves(driver)?.map(|curve| {
            let (low, high) = curve.range();
            let is_steady = high - low <= SCALE_NOISE * curve.bound();
            if is_steady { Curve::constant(curve.key(0).value) } else { curve }
        }))
    }

    /// In the output's space. `None` if the take leaves the node at rest.
    pub fn motion(&self, index: usize) -> Result<Option<Motion>> {
        let node = &self.graph.nodes[index];
        let drivers = self.take.drivers(&node.fbx.element, &TRANSFORM)?;
        if drivers.is_empty() && !node.undone.is_some_and(|parent| self.scales[parent].is_driven) {
            return Ok(None);
        }
        match self.exact(index, &drivers)? {
            Some(motion) => Ok(Some(motion)),
            None => self.fitted(index, drivers).map(Some),
        }
    }

    /// Whether undoing its parent's scale and applying its own source's cancel out.
    fn inherits_plainly(&self, index: usize) -> bool {
        let node = &self.graph.nodes[index];
        let Some(parent) = node.undone else { return true };
        let applied =
            node.scale_source.map_or(Some(DVec3::ONE), |source| self.scales[source].steady);
        self.scales[parent].steady.zip(applied).is_some_and(|(undone, applied)| {
            let (even, noise) = (DVec3::splat(undone.x), SCALE_NOISE * undone.x.abs());
            undone.abs_diff_eq(even, noise) && applied.abs_diff_eq(even, noise)
        })
    }

    /// `None` unless the node's transform is a plain product of its own curves.
    fn exact(&self, index: usize, drivers: &[Driver<'a>]) -> Result<Option<Motion>> {
        let (node, basis) = (&self.graph.nodes[index], &self.graph.document.basis);
        let is_plain =
            |driver: &Driver| driver.is_direct && TRANSFORM[..3].contains(&driver.property);
        let (Some(order), true) = (axis_order(node.fbx), drivers.iter().all(is_plain)) else {
            return Ok(None);
        };
        if !self.inherits_plainly(index) {
            return Ok(None);
        }
        let stated = |name| property(&node.fbx.element, name);
        let driver = |name| drivers.iter().copied().find(|driver| driver.property == name);
        let curves = |name, default| match driver(name) {
            Some(driver) if name == SCALING => self.scale_curves(driver),
            Some(driver) => self.take.curves(driver),
            None => Ok(stated(name).unwrap_or(default).to_array().map(Curve::constant)),
        };
        let scale = curves(SCALING, DVec3::ONE)?;
        let nears_zero =
            |curve: &Curve| curve.range().0 < MIN_SCALE && curve.range().1 > -MIN_SCALE;
        if node.is_undone && scale.iter().any(nears_zero) {
            return Ok(None);
        }

        let translation = |name| DAffine3::from_translation(stated(name).unwrap_or_default());
        let euler = |name| {
            let degrees = stated(name).filter(|_| node.fbx.use_rotation_space).unwrap_or_default();
            let DVec3 { x, y, z } = degrees.map(f64::to_radians);
            DAffine3::from_mat3(DMat3::from_euler(EulerRot::ZYX, z, y, x))
        };
        let convert = |transform| self.graph.document.convert(transform);
        let mut motion = Motion::default();
        push_vector(&mut motion, Operation::Translate, curves(TRANSLATION, DVec3::ZERO)?, basis);
        motion.push_fixed(convert(
            translation("RotationOffset") * translation("RotationPivot") * euler("PreRotation"),
        ));
        let mut angles = curves(ROTATION, DVec3::ZERO)?.map(Some);
        for axis in order.into_iter().rev() {
            let Some(degrees) = angles[axis].take() else { continue };
            driver(ROTATION)
                .map_or(Ok(()), |driver| self.take.spend_on_angle_knots(&degrees, driver))?;
            // A mirror reverses every rotation.
            let mirror = basis.matrix3.determinant().signum();
            motion.append(&axis_rotation(basis.matrix3.col(axis).normalize() * mirror, degrees));
        }
        let undo_pivot = euler("PostRotation").inverse() * translation("RotationPivot").inverse();
        motion.push_fixed(convert(
            undo_pivot * translation("ScalingOffset") * translation("ScalingPivot"),
        ));
        push_vector(&mut motion, Operation::Scale, scale, basis);
        motion.push_fixed(convert(translation("ScalingPivot").inverse()));
        Ok(Some(motion))
    }

    fn fitted(&self, index: usize, mut drivers: Vec<Driver<'a>>) -> Result<Motion> {
        let (graph, take) = (self.graph, self.take);
        let mut cost = evaluation_cost(graph.nodes[index].fbx, take);
        for above in graph.nodes[index].undone.into_iter().flat_map(|parent| self.changing(parent))
        {
            drivers.extend(take.drivers(&graph.nodes[above].fbx.element, &[SCALING])?);
            cost += 2 * evaluation_cost(graph.nodes[above].fbx, take);
        }
        let path = format_args!("the transform of {} in {}", graph.site(index), take.site);
        let site = Item::new(graph.document.reading, path);
        let cells = fit(
            &LocalMatrixSignal { sampler: self, node: index, cost },
            &take.knots(&drivers)?,
            site,
        )?;
        let mut motion = Motion::default();
        motion.push(Operation::Matrix, cells, &graph.document.basis);
        Ok(motion)
    }

    /// The start of a node's scale chain, as far as the total scale changes.
    fn changing(&self, node: usize) -> impl Iterator<Item = usize> {
        self.graph.scale_chain(node).take_while(|&node| self.scales[node].steady.is_none())
    }

    fn total_scale_at(&self, node: usize, time: f64) -> DVec3 {
        let mut scale = DVec3::ONE;
        for index in self.graph.scale_chain(node) {
            if let Some(steady) = self.scales[index].steady {
                return scale * steady;
            }
            let node = &self.graph.nodes[index];
            scale *=
                node.own_scale(ufbx::evaluate_transform(&self.take.layers, node.fbx, time).scale);
        }
        scale
    }
}

fn evaluation_cost(node: &ufbx::Node, take: &FbxTake) -> usize {
    4 + take.layers.layers.len()
        + (node.element.props.props.len() + take.own_drivers(&node.element).len()) / 16
}

/// The axes in the order that their rotations apply. `None` for the spheric order, which has none.
fn axis_order(node: &ufbx::Node) -> Option<[usize; 3]> {
    Some(match if node.use_rotation_space { node.rotation_order } else { RotationOrder::Xyz } {
        RotationOrder::Xyz => [0, 1, 2],
        RotationOrder::Xzy => [0, 2, 1],
        RotationOrder::Yzx => [1, 2, 0],
        RotationOrder::Yxz => [1, 0, 2],
        RotationOrder::Zxy => [2, 0, 1],
        RotationOrder::Zyx => [2, 1, 0],
        RotationOrder::Spheric => return None,
    })
}

/// Converts the curves themselves, which saves two changes of basis per sample.
fn push_vector(motion: &mut Motion, operation: Operation, curves: [Curve; 3], basis: &DAffine3) {
    let mut converted = vec![Curve::constant(0.0); 3];
    for (at, curve) in curves.into_iter().enumerate() {
        let (to, factor) = operation.remap_component(at, &basis.matrix3);
        converted[to] = curve.scaled(factor);
    }
    motion.push(operation, converted, &DAffine3::IDENTITY);
}

/// A node's transform relative to its parent, as three rows of four cells.
struct LocalMatrixSignal<'a> {
    sampler: &'a NodeSampler<'a>,
    node: usize,
    cost: usize,
}

impl Signal for LocalMatrixSignal<'_> {
    fn at(&self, time: f64) -> Vec<f64> {
        let NodeSampler { graph, take, .. } = self.sampler;
        let node = &graph.nodes[self.node];
        let stated = ufbx::evaluate_transform(&take.layers, node.fbx, time);
        let local = node.local(&stated, |above| self.sampler.total_scale_at(above, time));
        let columns = local.to_cols_array_2d();
        (0..12).map(|cell| columns[cell % 4][cell / 4]).collect()
    }

    /// A cell's error counts against both its row and its column, since a parent or a child may
    /// undo the scale of either.
    fn tolerance(&self, cells: &[f64], index: usize) -> f64 {
        let (row, column) = (index / 4, index % 4);
        let down = DVec3::new(cells[column], cells[column + 4], cells[column + 8]).length();
        let across = DVec3::from_slice(&cells[4 * row..]).length();
        if column == 3 { 2e-6 * down.max(1e-3) } else { 1e-5 * down.min(across).max(MIN_SCALE) }
    }

    fn cost(&self) -> usize {
        self.cost
    }
}
