//! An animation's samplers, made into keys and curves.

use std::collections::HashMap;
use std::sync::Arc;

use super::accessor::Accessor;
use super::document::GltfDocument;
use super::json;
use crate::diagnostic::{WarningKind, short};
use crate::read::common::{Item, Quota, Result, Site, is_usable};
use crate::scene::{BezierHandles, Curve, Interpolation, Key, Keys};

/// The times of each input that has been read, since most samplers share theirs.
#[derive(Default)]
pub struct Inputs(HashMap<usize, Arc<[f64]>>);

impl Inputs {
    /// As the file has them: perhaps out of order, and perhaps not numbers.
    pub fn times<'a>(
        &mut self,
        document: &'a GltfDocument<'a>,
        input: usize,
        user: &Item,
    ) -> Result<Arc<[f64]>> {
        if let Some(times) = self.0.get(&input) {
            return Ok(Arc::clone(times));
        }
        let times = Accessor::read(document, input, user)?.floats([0.0])?;
        let times = times.into_iter().map(|[time]| f64::from(time)).collect();
        Ok(Arc::clone(self.0.entry(input).or_insert(times)))
    }
}

/// Usable keys in order of time, of which there is at least one.
pub struct SamplerKeys<const N: usize> {
    times: Arc<[f64]>,
    /// `columns` for each value of each key.
    values: Vec<[f32; N]>,
    columns: usize,
    interpolation: Interpolation,
}

impl<const N: usize> SamplerKeys<N> {
    /// A value is `columns` elements of `width` numbers. `None` if it has no keys.
    pub fn read<'a>(
        document: &'a GltfDocument<'a>,
        json: &json::AnimationSampler,
        times: Arc<[f64]>,
        (columns, width): (usize, usize),
        site: &Item,
    ) -> Result<Option<Self>> {
        let interpolation = match json.interpolation.as_deref() {
            None | Some("LINEAR") => Interpolation::Linear,
            Some("STEP") => Interpolation::Step,
            Some("CUBICSPLINE") => Interpolation::Cubic,
            Some(other) => {
                site.warn(WarningKind::BadKeys, || {
                    format!(
                        "the interpolation `{}` of {site} is unknown, and is taken as LINEAR",
                        short(other)
                    )
                });
                Interpolation::Linear
            }
        };
        let stride = columns * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let needed = times.len().saturating_mul(stride);
        Quota::Keys.spend(needed.saturating_mul(width), site)?;
        let output = Accessor::read(document, json.output, site)?.at_least(needed, width, site)?;
        let mut values = output.floats([0.0; N])?;
        values.truncate(needed);
        values.iter_mut().for_each(|value| value[width..].fill(0.0));

        let mut sampler = Self { times, values, columns, interpolation };
        sampler.repair(stride, site);
        Ok(Some(sampler).filter(|sampler| !sampler.times.is_empty()))
    }

    /// Leaves out the keys that are not numbers, and sorts the rest.
    fn repair(&mut self, stride: usize, site: &Item) {
        let (times, values) = (&self.times, &self.values);
        let of_key = |key: usize| &values[key * stride..][..stride];
        let is_valid = |&key: &usize| {
            times[key].is_finite()
                && of_key(key).as_flattened().iter().all(|&part| is_usable(part.into()))
        };
        let mut keys: Vec<_> = (0..times.len()).filter(is_valid).collect();
        if keys.len() == times.len() && times.is_sorted() {
            return;
        }
        site.warn(WarningKind::BadKeys, || {
            format!("keys of {site} are out of order or not numbers; the usable ones were sorted")
        });
        keys.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
        let kept = keys.iter().flat_map(|&key| of_key(key)).copied().collect();
        (self.times, self.values) = (keys.iter().map(|&key| times[key]).collect(), kept);
    }
}

impl SamplerKeys<4> {
    pub fn into_keys(self) -> Keys {
        Keys::new(self.times, self.values.into(), self.interpolation)
    }
}

impl<const N: usize> SamplerKeys<N> {
    /// One number of one element, such as the weight of a morph.
    pub fn curve(&self, column: usize, part: usize) -> Curve {
        let times = &self.times;
        let number = |row: usize| f64::from(self.values[row * self.columns + column][part]);
        let key =
            |at: usize, row: usize| Key { time: times[at], value: number(row), handles: None };
        let all = 0..times.len();
        let curve: Curve = match self.interpolation {
            Interpolation::Linear => all.map(|at| key(at, at)).collect(),
            Interpolation::Step => {
                all.flat_map(|at| [key(at, at.saturating_sub(1)), key(at, at)]).collect()
            }
            Interpolation::Cubic => {
                let handles = |at: usize| {
                    let third = (times[at] - times[at - 1]) / 3.0;
                    let out = number(3 * at - 2) + number(3 * at - 1) * third;
                    let values = [out, number(3 * at + 1) - number(3 * at) * third];
                    Some(BezierHandles { times: [1.0 / 3.0, 2.0 / 3.0], values })
                        .filter(|_| values.into_iter().all(is_usable))
                };
                all.map(|at| Key {
                    handles: (at > 0).then(|| handles(at)).flatten(),
                    ..key(at, 3 * at + 1)
                })
                .collect()
            }
        };
        if curve.is_constant() { Curve::constant(curve.key(0).value) } else { curve }
    }
}
