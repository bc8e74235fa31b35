//! A transform that changes with time.

use glam::DAffine3;

use super::curve::{Curve, KeySide, Knot};
use super::matrix_keys::MatrixKeys;
use super::operation::{Operation, is_moderate, reach};
use super::trs::Trs;
use crate::limits;

/// A joint's transform relative to its parent, at any time: a product of steps, which starts as
/// the identity.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Motion {
    /// Fixed steps are never adjacent.
    steps: Vec<Step>,
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
enum Step {
    Fixed(DAffine3),
    /// A curve for each of the operation's numbers.
    Driven(Operation, Vec<Curve>),
    Keyed(MatrixKeys),
    Trs(Trs),
}

impl Step {
    fn at(&self, time: f64, side: KeySide) -> DAffine3 {
        match self {
            Self::Fixed(transform) => *transform,
            Self::Keyed(keys) => keys.at(time, side),
            Self::Trs(keys) => keys.at(time, side),
            Self::Driven(operation, curves) => {
                let mut numbers = [0.0; Operation::MAX_WIDTH];
                for (number, curve) in numbers.iter_mut().zip(curves) {
                    *number = curve.at(time, side);
                }
                operation.apply(&numbers)
            }
        }
    }

    fn reach(&self) -> (f64, f64) {
        match self {
            Self::Fixed(transform) => reach(transform),
            Self::Trs(keys) => keys.reach(),
            Self::Keyed(keys) => keys
                .matrices()
                .iter()
                .map(reach)
                .fold((0.0, 0.0), |a, b| (b.0.max(a.0), b.1.max(a.1))),
            Self::Driven(operation, curves) => {
                operation.reach(&curves.iter().map(Curve::bound).collect::<Vec<_>>())
            }
        }
    }
}

impl Motion {
    /// A motion that never changes.
    pub fn fixed(transform: DAffine3) -> Self {
        let mut motion = Self::default();
        motion.push_fixed(transform);
        motion
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self.steps[..], [] | [Step::Fixed(_)])
    }

    /// Multiplies on the right by another motion.
    pub fn append(&mut self, other: &Self) {
        for step in &other.steps {
            match step {
                Step::Fixed(transform) => self.push_fixed(*transform),
                step => self.steps.push(step.clone()),
            }
        }
    }

    /// Multiplies on the right by keys that are in the space that `basis` converts from.
    pub fn push_keys(&mut self, keys: Trs, basis: &DAffine3) {
        self.push_fixed(*basis);
        if keys.is_constant() {
            self.push_fixed(keys.at(0.0, KeySide::After));
        } else {
            self.steps.push(Step::Trs(keys));
        }
        self.push_fixed(basis.inverse());
    }

    /// Multiplies on the right by a transform that never changes.
    pub fn push_fixed(&mut self, mut transform: DAffine3) {
        if let Some(Step::Fixed(last)) = self.steps.last() {
            transform = *last * transform;
            self.steps.pop();
        }
        // A change of basis and its inverse cancel only to within rounding.
        if !transform.abs_diff_eq(DAffine3::IDENTITY, 1e-15) {
            self.steps.push(Step::Fixed(transform));
        }
    }

    /// Multiplies on the right by an operation whose numbers follow `curves`, and are in the space
    /// that `basis` converts from.
    ///
    /// A matrix whose cells are keyed together is interpolated by translation, rotation and scale.
    pub fn push(&mut self, operation: Operation, mut curves: Vec<Curve>, basis: &DAffine3) {
        let back = basis.inverse();
        if curves.iter().all(Curve::is_constant) {
            let fixed = Step::Driven(operation, curves).at(0.0, KeySide::After);
            self.push_fixed(*basis * fixed * back);
        } else if operation == Operation::Matrix && are_keyed_together(&curves) {
            let times = curves[0].times().to_vec();
            let cells: Vec<_> = curves.iter().map(Curve::values).collect();
            let matrix = |key: usize| {
                let cell = |at: usize| cells[at][if cells[at].len() == 1 { 0 } else { key }];
                *basis * operation.apply(&std::array::from_fn::<_, 12, _>(cell)) * back
            };
            let matrices = (0..times.len()).map(matrix).collect();
            self.steps.push(Step::Keyed(MatrixKeys::new(times, matrices)));
        } else {
            for curve in curves.iter_mut().filter(|curve| curve.is_constant()) {
                *curve = Curve::constant(curve.values()[0]);
            }
            self.push_fixed(*basis);
            self.steps.push(Step::Driven(operation, curves));
            self.push_fixed(back);
        }
    }

    pub fn at(&self, time: f64, side: KeySide) -> DAffine3 {
        match self.steps.as_slice() {
            [] => DAffine3::IDENTITY,
            [only] => only.at(time, side),
            [first, rest @ ..] => rest
                .iter()
                .fold(first.at(time, side), |product, step| product * step.at(time, side)),
        }
    }

    /// Adds the knots from `start` to `end`, both included, in any order. A motion that never
    /// changes adds none.
    pub fn knots(&self, start: f64, end: f64, into: &mut Vec<Knot>) {
        for step in &self.steps {
            match step {
                Step::Fixed(_) => {}
                Step::Trs(keys) => keys.knots(start, end, into),
                Step::Keyed(keys) => keys.knots(start, end, into),
                Step::Driven(operation, curves) => {
                    curves.iter().for_each(|curve| curve.knots(start, end, into));
                    if let Some(angle) = operation.angle() {
                        curves[angle].rotation_knots(start, end, into);
                    }
                }
            }
        }
    }

    /// Whether it stays within [`limits::MAGNITUDE`] at all times.
    pub fn is_moderate(&self) -> bool {
        let (mut stretch, mut distance) = (1.0, 0.0);
        self.steps.iter().map(Step::reach).all(|step| {
            distance += stretch * step.1;
            stretch *= step.0;
            stretch <= limits::MAGNITUDE && distance <= limits::MAGNITUDE
        }) && is_moderate(&self.at(0.0, KeySide::After))
    }
}

/// Whether a matrix's cells are linear, with the same key times. Its translation may be constant.
fn are_keyed_together(cells: &[Curve]) -> bool {
    cells.iter().enumerate().all(|(at, cell)| {
        cell.is_straight()
            && (cell.times() == cells[0].times() || at % 4 == 3 && cell.times().len() == 1)
    })
}
