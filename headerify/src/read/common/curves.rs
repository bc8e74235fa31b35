//! Turns a format's own animated values into a clip's curves of visibility and of materials.

use std::rc::Rc;

use super::fit::{Signal, fit};
use super::{Quota, Result, Site};
use crate::scene::{Curve, CurveTrack, Key, KeySide, Knot, Material, Target};

/// One node's visibility in one clip. Parents come before their children.
pub struct NodeVisibility {
    /// The node whose hiding hides this one too.
    pub parent: Option<usize>,
    pub is_on: bool,
    /// If it has keys, it is visible wherever they are above zero.
    pub keys: Option<Curve>,
}

/// A track for each mesh whose node in `owners`, or one above it, has keys.
pub fn visibility_tracks(
    switches: Vec<NodeVisibility>,
    owners: &[usize],
    [start, end]: [f64; 2],
    site: impl Site,
) -> Result<Vec<CurveTrack>> {
    Quota::Steps.spend(switches.len() + owners.len(), &site)?;
    let [off, on] = [0.0, 1.0].map(|value| Rc::new(Curve::constant(value)));
    // For each node, its step curve and whether any keys affect it.
    let mut nodes = Vec::<(Rc<Curve>, bool)>::new();
    for NodeVisibility { parent, is_on, keys } in switches {
        let (above, is_keyed) =
            parent.map_or((Rc::clone(&on), false), |parent| nodes[parent].clone());
        nodes.push(match keys {
            Some(keys) => {
                Quota::Keys.spend(2 * (keys.times().len() + above.times().len()), &site)?;
                (Rc::new(steps([&keys, &above], start, end)), true)
            }
            None => (if is_on { above } else { Rc::clone(&off) }, is_keyed),
        });
    }
    let keyed =
        owners.iter().enumerate().filter(|(_, node)| nodes.get(**node).is_some_and(|node| node.1));
    let track = |(mesh, &node): (usize, &usize)| {
        Quota::Keys.spend(nodes[node].0.times().len(), &site)?;
        Ok(CurveTrack { target: Target::Visibility(mesh), curve: Curve::clone(&nodes[node].0) })
    };
    keyed.map(track).collect()
}

/// 1 between the knots where both curves are above zero, and otherwise 0.
fn steps(curves: [&Curve; 2], start: f64, end: f64) -> Curve {
    let key = |time, at| {
        let is_on = curves.iter().all(|curve| curve.at(at, KeySide::After) > 0.0);
        Key { time, value: is_on.into(), handles: None }
    };
    let knots = knots_of(curves, start, end);
    let spans = knots.array_windows().map(|[from, to]| (from.time, to.time));
    let mut keys: Vec<_> =
        spans.flat_map(|(from, to)| [from, to].map(|time| key(time, from.midpoint(to)))).collect();
    keys.push(key(end, end));
    keys.dedup();
    keys.into_iter().collect()
}

/// The times between which all of `curves` are smooth, in order and with both ends.
pub fn knots_of<'a>(
    curves: impl IntoIterator<Item = &'a Curve>,
    start: f64,
    end: f64,
) -> Vec<Knot> {
    let mut knots = vec![Knot { time: start, jumps: false }, Knot { time: end, jumps: false }];
    curves.into_iter().for_each(|curve| curve.knots(start, end, &mut knots));
    Knot::merge(&mut knots);
    knots
}

/// A track for each material value that differs from `rest`.
///
/// `at` reads the material again with the file's values at one time, at a `cost` in steps. So
/// values that a reader derives from an animated one are animated too.
pub fn material_tracks(
    (index, rest): (usize, &Material),
    knots: &[Knot],
    (at, cost): (impl Fn(f64) -> Option<Material>, usize),
    site: impl Site,
) -> Result<Vec<CurveTrack>> {
    let properties = rest.properties();
    let rest: Vec<f64> = properties.iter().map(|own| own.1.into()).collect();
    let numbers = |time| {
        let numbers = at(time).map(|material| {
            material.properties().iter().map(|own| own.1.into()).collect::<Vec<_>>()
        });
        numbers.filter(|numbers| numbers.len() == rest.len()).unwrap_or_else(|| rest.clone())
    };
    let curves = fit(&Numbers(numbers, cost), knots, site)?;
    let changed = properties
        .into_iter()
        .zip(curves)
        .filter(|((_, rest), curve)| curve.range() != (f64::from(*rest), f64::from(*rest)));
    Ok(changed
        .map(|((property, _), curve)| CurveTrack {
            target: Target::Material(index, property),
            curve,
        })
        .collect())
}

struct Numbers<F>(F, usize);

impl<F: Fn(f64) -> Vec<f64>> Signal for Numbers<F> {
    fn at(&self, time: f64) -> Vec<f64> {
        self.0(time)
    }

    fn tolerance(&self, values: &[f64], index: usize) -> f64 {
        (1e-5 * values[index].abs()).max(1e-4)
    }

    fn cost(&self) -> usize {
        self.1
    }
}
