//! The weights of a blend shape channel's targets in a take.

use super::take::FbxTake;
use crate::limits;
use crate::read::common::{Item, Result, Site};
use crate::read::common::{Signal, fit};
use crate::read::fbx::blend::FbxBlendChannel;
use crate::scene::Curve;

/// A curve for each target, or none if the take leaves the channel alone.
pub fn read<'a>(channel: &FbxBlendChannel<'a>, take: &FbxTake<'a>) -> Result<Vec<Curve>> {
    let drivers = take.drivers(&channel.fbx.element, &["DeformPercent"])?;
    let site = || {
        let path = format_args!("the weight of {} in {}", channel.site, take.site);
        Item::new(take.document.reading, path)
    };
    let curves = match (&drivers[..], &channel.targets[..]) {
        ([], _) => Vec::new(),
        (&[driver], [target]) if driver.is_direct => {
            let [percent, ..] = take.curves(driver)?;
            vec![percent.scaled(0.01 / target.full_weight)]
        }
        _ => {
            let cost =
                drivers.len() + channel.targets.len() + channel.fbx.element.props.props.len();
            fit(&WeightSignal { channel, take, cost }, &take.knots(&drivers)?, site())?
        }
    };
    let limit = limits::MAGNITUDE;
    if !curves.iter().all(|curve| curve.key(0).value.is_finite() && curve.bound() <= limit) {
        return Err(site().error(format!("{} is no number within the limit of {limit:e}", site())));
    }
    Ok(curves)
}

struct WeightSignal<'a> {
    channel: &'a FbxBlendChannel<'a>,
    take: &'a FbxTake<'a>,
    cost: usize,
}

impl Signal for WeightSignal<'_> {
    fn at(&self, time: f64) -> Vec<f64> {
        self.channel.weights(ufbx::evaluate_blend_weight(&self.take.layers, self.channel.fbx, time))
    }

    fn tolerance(&self, values: &[f64], index: usize) -> f64 {
        2e-5 * values[index].abs().max(1.0)
    }

    fn cost(&self) -> usize {
        self.cost + self.take.layers.layers.len()
    }
}
