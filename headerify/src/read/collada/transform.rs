//! A node's stack of `<matrix>`, `<translate>`, `<rotate>`, `<scale>`, `<lookat>` and `<skew>`.

use std::rc::Rc;

use glam::DAffine3;

use super::Result;
use super::element::{Element, is_recent_blender};
use crate::read::common::{Site, is_usable, unusable};
use crate::scene::Operation;

/// One element of a stack.
#[derive(Clone, Copy)]
pub struct Transform<'a> {
    pub element: Element<'a>,
    pub operation: Operation,
}

impl<'a> Transform<'a> {
    pub fn of(element: Element<'a>) -> Option<Self> {
        let operation = match element.tag() {
            "matrix" | "bind_shape_matrix" => Operation::Matrix,
            "translate" => Operation::Translate,
            "rotate" => Operation::Rotate,
            "scale" => Operation::Scale,
            "lookat" => Operation::LookAt,
            "skew" => Operation::Skew,
            _ => return None,
        };
        Some(Self { element, operation })
    }

    /// In the order that they are multiplied in.
    pub fn stack(node: Element<'a>) -> impl Iterator<Item = Self> {
        let mut stack: Vec<_> = node.elements().filter_map(Self::of).collect();
        restore_decomposed_order(&mut stack);
        stack.into_iter()
    }

    /// At least the operation's numbers, all usable. A matrix's last row is not looked at.
    pub fn numbers(self) -> Result<Rc<Vec<f64>>> {
        let Self { element, operation } = self;
        let numbers = element.numbers()?;
        let (found, needed) = (numbers.len(), written_width(operation));
        if found != needed && found != operation.width() {
            return Err(element.error(format!("{element} has {found} numbers, and needs {needed}")));
        }
        match numbers[..operation.width()].iter().position(|&number| !is_usable(number)) {
            None => Ok(numbers),
            Some(at) => {
                Err(element.error_at_word(at, format!("{element} holds {}", unusable(numbers[at]))))
            }
        }
    }

    /// In the output's space.
    pub fn matrix(self) -> Result<DAffine3> {
        Ok(convert(self.operation.apply(&self.numbers()?), self.element))
    }
}

/// How many numbers the file has for an operation.
pub fn written_width(operation: Operation) -> usize {
    if operation == Operation::Matrix { 16 } else { operation.width() }
}

/// Converts a transform from the units and axes at `element` to the output's space.
pub fn convert(transform: DAffine3, element: Element) -> DAffine3 {
    let basis = element.basis();
    basis * transform * basis.inverse()
}

/// The product of a node's stack, in its own units and axes.
pub fn stated(node: Element) -> Result<DAffine3> {
    Transform::stack(node).try_fold(DAffine3::IDENTITY, |product, transform| {
        Ok(product * transform.operation.apply(&transform.numbers()?))
    })
}

/// With "Transform: Decomposed", Blender lists scale first and location last, though it applies
/// them the usual way round.
fn restore_decomposed_order(stack: &mut [Transform]) {
    let sids = stack.iter().map(|transform| transform.element.attribute("sid"));
    if sids.eq(["scale", "rotationZ", "rotationY", "rotationX", "location"].map(Some))
        && is_recent_blender(stack[0].element)
    {
        stack.swap(0, 4);
    }
}
