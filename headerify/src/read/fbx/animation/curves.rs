//! A take's curves for visibility, materials and custom properties.

use std::collections::{BTreeSet, HashMap};

use ufbx::{Element, PropFlags, PropType};

use super::ClipTargets;
use super::take::FbxTake;
use crate::read::common::{NodeVisibility, Quota, Result, material_tracks, visibility_tracks};
use crate::read::fbx::graph::{FbxGraph, FbxNode};
use crate::read::fbx::material::values_in;
use crate::scene::{Curve, CurveTrack, Target};

/// A number on a node, which becomes a curve for the game.
pub struct CustomProperty<'a> {
    node: &'a Element,
    property: &'a ufbx::Prop,
    /// The property's name, prefixed with its node's if another node has it too.
    name: String,
}

impl<'a> CustomProperty<'a> {
    /// Those that some take changes. Exporters key every property, and most keep their value.
    pub fn all(takes: &[FbxTake<'a>], graph: &'a FbxGraph<'a>) -> Result<Vec<Self>> {
        let (mut found, mut counts) = (Vec::new(), HashMap::<&str, usize>::new());
        for node in graph.nodes.iter().map(|node| &node.fbx.element) {
            Quota::Steps.spend(takes.len(), graph.document.file())?;
            let mut changed = BTreeSet::new();
            for driver in takes.iter().flat_map(|take| take.own_drivers(node)) {
                let Some(property) =
                    node.props.find_prop(driver.property).filter(|own| is_custom(own))
                else {
                    continue;
                };
                let is_off = |value: f64| (value - property.value_vec4.x).abs() > 1e-3;
                if driver.keyed().any(|curve| is_off(curve.min_value) || is_off(curve.max_value))
                    && changed.insert(driver.property)
                {
                    *counts.entry(driver.property).or_default() += 1;
                    found.push(Self { node, property, name: driver.property.to_owned() });
                }
            }
        }
        for own in found.iter_mut().filter(|own| counts[&*own.property.name] > 1) {
            own.name = format!("{}.{}", own.node.name, own.name);
        }
        found.iter_mut().for_each(|own| {
            own.name.truncate(own.name.floor_char_boundary(crate::limits::NAME_BYTES))
        });
        Ok(found)
    }
}

fn is_custom(property: &ufbx::Prop) -> bool {
    property.flags.has_any(PropFlags::USER_DEFINED)
        && !matches!(
            property.type_,
            PropType::Vector | PropType::Color | PropType::ColorWithAlpha | PropType::String
        )
}

/// The objects whose properties make up a material.
pub fn parts_of(material: &ufbx::Material) -> impl Iterator<Item = &Element> {
    let files =
        material.textures.iter().flat_map(|used| used.texture.file_textures.iter().take(16));
    [&material.element].into_iter().chain(files.map(|file| &file.element))
}

pub fn read<'a>(
    take: &FbxTake<'a>,
    graph: &'a FbxGraph<'a>,
    binding: &ClipTargets<'a>,
    properties: &[CustomProperty<'a>],
) -> Result<Vec<CurveTrack>> {
    let switch = |node: &FbxNode<'a>| {
        let keys =
            if node.is_excluded { None } else { number(take, &node.fbx.element, "Visibility")? };
        Ok(NodeVisibility {
            parent: node.visibility_parent,
            is_on: node.is_visible && !node.is_excluded,
            keys,
        })
    };
    let switches = graph.nodes.iter().map(switch).collect::<Result<_>>()?;
    let mut tracks =
        visibility_tracks(switches, &binding.owners, [take.start, take.end], take.site)?;

    for CustomProperty { node, property, name } in properties {
        let held = Some(property.value_vec4.x)
            .filter(|&value| value != 0.0 && value.abs() < 1e9)
            .map(Curve::constant);
        let curve = number(take, node, &property.name)?.or(held);
        tracks.extend(curve.map(|curve| CurveTrack { target: Target::Game(name.clone()), curve }));
    }

    let (document, fbx) = (graph.document, graph.document.fbx);
    for &(index, material) in &binding.materials {
        Quota::Steps.spend(1 + material.textures.len(), take.site)?;
        let drivers = parts_of(material).flat_map(|part| take.own_drivers(part));
        let drivers: Vec<_> =
            drivers.copied().filter(|driver| driver.keyed().next().is_some()).collect();
        let keyed: Vec<_> = drivers.iter().map(|driver| driver.property).collect();
        let Some(rest) =
            (!keyed.is_empty()).then(|| values_in(fbx, material, &[], document)).flatten()
        else {
            continue;
        };
        let at = |time| {
            let scene =
                ufbx::evaluate_scene(fbx, &take.layers, time, ufbx::EvaluateOpts::default())
                    .ok()?;
            values_in(&scene, material, &keyed, document)
        };
        tracks.extend(material_tracks(
            (index, &rest),
            &take.knots(&drivers)?,
            (at, 8 * fbx.elements.len()),
            take.site,
        )?);
    }
    Ok(tracks)
}

/// The keys of a property of one number, from the highest layer that has any.
fn number<'a>(take: &FbxTake<'a>, object: &'a Element, property: &'a str) -> Result<Option<Curve>> {
    let driver = take
        .drivers(object, &[property])?
        .into_iter()
        .rfind(|driver| driver.keyed().next().is_some());
    driver.map(|driver| take.curves(driver).map(|[curve, ..]| curve)).transpose()
}
