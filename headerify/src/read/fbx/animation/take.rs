//! A take: its layers, its span, and which curves drive which object.

use std::collections::HashMap;

use ufbx::{AnimLayer, AnimProp, Element};

use super::curve;
use crate::limits;
use crate::read::common::{Item, Quota, Result, Site};
use crate::read::fbx::document::{FbxDocument, Object};
use crate::read::fbx::math::flag;
use crate::scene::{Curve, Knot, Motion, Operation};

/// The longest chain of property links that is followed.
const MAX_LINKS: usize = 16;

pub struct FbxTake<'a> {
    pub document: &'a FbxDocument<'a>,
    pub site: Object<'a>,
    /// Its layers without the muted ones, for ufbx to evaluate.
    pub layers: ufbx::AnimRoot,
    pub start: f64,
    pub end: f64,
    /// By the id of the object that they animate.
    drivers: HashMap<u32, Vec<Driver<'a>>>,
}

/// The curves that one layer has for one property.
#[derive(Clone, Copy)]
pub struct Driver<'a> {
    /// The property that they drive.
    pub property: &'a str,
    /// Whether they give its value directly. Otherwise they blend with the layers below, or belong
    /// to a property that this one is linked to.
    pub is_direct: bool,
    layer: &'a AnimLayer,
    curves: &'a AnimProp,
}

impl<'a> Driver<'a> {
    pub fn keyed(self) -> impl Iterator<Item = &'a ufbx::AnimCurve> {
        let curves = self.curves.anim_value.curves.iter().flatten().map(|curve| &**curve);
        curves.filter(|curve| !curve.keyframes.is_empty())
    }

    /// Whether any number changes by more than a baked take's rounding.
    pub fn changes(self) -> bool {
        self.keyed().any(|curve| curve.max_value - curve.min_value > 1e-3)
    }
}

impl<'a> FbxTake<'a> {
    /// `None` if it has no key at all, as the "Take 001" that many exporters always write.
    pub fn read(stack: &'a ufbx::AnimStack, document: &'a FbxDocument<'a>) -> Result<Option<Self>> {
        let site = document.object(&stack.element);
        let layers = playing_layers(stack);
        let mut drivers = HashMap::<_, Vec<_>>::new();
        for (index, &layer) in layers.iter().enumerate() {
            Quota::Steps.spend(1 + 16 * layer.anim_props.len(), site)?;
            for curves in &layer.anim_props {
                let driver =
                    Driver { property: &curves.prop_name, is_direct: index == 0, layer, curves };
                drivers.entry(curves.element.element_id).or_default().push(driver);
            }
        }
        if drivers.values().flatten().all(|driver| driver.keyed().next().is_none()) {
            return Ok(None);
        }
        let ids: Vec<_> = layers.iter().map(|layer| layer.element.typed_id).collect();
        let options = ufbx::AnimOpts { layer_ids: ids[..].into(), ..Default::default() };
        let layers = ufbx::create_anim(document.fbx, options)
            .map_err(|_| site.error(format!("there is not enough memory to read {site}")))?;
        let (start, end) = (stack.time_begin, stack.time_end);
        Ok(Some(Self { document, site, layers, start, end, drivers }))
    }

    /// A take that states no usable span runs from the first key of these objects to their last.
    pub fn resolve_span(&mut self, objects: impl Iterator<Item = &'a Element>) {
        if self.start < self.end && self.end - self.start <= limits::CLIP_SECONDS {
            return;
        }
        let drivers = objects.flat_map(|object| self.own_drivers(object));
        let spans = drivers.flat_map(|driver| driver.keyed()).map(|c| (c.min_time, c.max_time));
        let span = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        (self.start, self.end) = span.unwrap_or_default();
    }

    pub fn own_drivers(&self, object: &Element) -> &[Driver<'a>] {
        self.drivers.get(&object.element_id).map_or(&[], Vec::as_slice)
    }

    /// All that drives some `properties` of an object, through links too.
    pub fn drivers(&self, object: &'a Element, properties: &[&'a str]) -> Result<Vec<Driver<'a>>> {
        let own = self.own_drivers(object);
        Quota::Steps.spend(1 + own.len() + object.connections_dst.len(), self.site)?;
        let is_wanted = |driver: &&Driver| properties.contains(&driver.property);
        let mut drivers: Vec<_> = own.iter().filter(is_wanted).copied().collect();
        for link in links(object).filter(|link| properties.contains(&&*link.dst_prop)) {
            let next = |link: &&'a ufbx::Connection| {
                links(&link.src).find(|next| *next.dst_prop == *link.src_prop)
            };
            for source in std::iter::successors(Some(link), next).take(MAX_LINKS) {
                let theirs = self.own_drivers(&source.src);
                Quota::Steps.spend(theirs.len() + source.src.connections_dst.len(), self.site)?;
                let theirs = theirs.iter().filter(|driver| *driver.property == *source.src_prop);
                let linked =
                    |&driver| Driver { property: &link.dst_prop, is_direct: false, ..driver };
                drivers.extend(theirs.map(linked));
            }
        }
        Ok(drivers)
    }

    /// What messages call a property of an object in this take.
    fn site_of(&self, curves: &'a AnimProp) -> Item<'a> {
        let (object, property) = (self.document.object(&curves.element), &curves.prop_name);
        let property = crate::diagnostic::short(property);
        Item::new(self.document.reading, format_args!("{property} of {object} in {}", self.site))
    }

    /// A curve for each of a property's three numbers.
    pub fn curves(&self, driver: Driver<'a>) -> Result<[Curve; 3]> {
        let (site, value) = (self.site_of(driver.curves), &driver.curves.anim_value);
        let read = |at: usize, default: f64| {
            let keyed =
                value.curves[at].as_ref().map(|c| curve::read(c, self.start, self.end, &site));
            Result::Ok(keyed.transpose()?.flatten().unwrap_or_else(|| Curve::constant(default)))
        };
        let ufbx::Vec3 { x, y, z } = value.default_value;
        Ok([read(0, x)?, read(1, y)?, read(2, z)?])
    }

    /// Counts the knots that an angle needs between its keys.
    pub fn spend_on_angle_knots(&self, degrees: &Curve, driver: Driver<'a>) -> Result<()> {
        Quota::Keys.spend(degrees.rotation_knot_count() as usize, self.site_of(driver.curves))
    }

    /// The times between which all that `drivers` drive is smooth, in order and with both ends.
    pub fn knots(&self, drivers: &[Driver<'a>]) -> Result<Vec<Knot>> {
        let (start, end) = (self.start, self.end);
        let mut knots = vec![Knot { time: start, jumps: false }, Knot { time: end, jumps: false }];
        let layer_weights =
            drivers.iter().flat_map(|driver| self.own_drivers(&driver.layer.element));
        for &driver in drivers.iter().chain(layer_weights) {
            for curve in self.curves(driver)? {
                if driver.property.ends_with("Rotation") {
                    self.spend_on_angle_knots(&curve, driver)?;
                    axis_rotation(glam::DVec3::X, curve).knots(start, end, &mut knots);
                } else {
                    curve.knots(start, end, &mut knots);
                }
            }
        }
        Knot::merge(&mut knots);
        Ok(knots)
    }
}

/// A rotation about an axis.
pub fn axis_rotation(axis: glam::DVec3, degrees: Curve) -> Motion {
    let mut motion = Motion::default();
    let curves = axis.to_array().map(Curve::constant).into_iter().chain([degrees]);
    motion.push(Operation::Rotate, curves.collect(), &glam::DAffine3::IDENTITY);
    motion
}

/// The base layer, and those above it that are not muted. If any plays solo, only those that do.
fn playing_layers(stack: &ufbx::AnimStack) -> Vec<&AnimLayer> {
    let is = |name, layer: &AnimLayer| flag(&layer.element, name) == Some(true);
    let has_solo = stack.layers.iter().any(|layer| is("Solo", layer));
    let plays = |layer: &AnimLayer| !is("Mute", layer) && (!has_solo || is("Solo", layer));
    let layers = stack.layers.iter().map(|layer| &**layer).enumerate();
    layers.filter(|&(index, layer)| index == 0 || plays(layer)).map(|(_, layer)| layer).collect()
}

/// The connections by which a property of an object takes the value of another property.
fn links(object: &Element) -> impl Iterator<Item = &ufbx::Connection> {
    let connections = object.connections_dst.iter();
    connections.filter(|link| !link.src_prop.is_empty() && !link.dst_prop.is_empty())
}
