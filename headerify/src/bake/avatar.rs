//! The sections of a skeleton's block that hold a VRM avatar's expressions and springs.

use std::collections::BTreeMap;

use skin_runtime::internal::{
    ColliderRow, ExpressionBind, ExpressionRow, Section, SpringRow, Writer,
};

use super::curves::CurveTable;
use crate::scene::{Avatar, Target};

pub fn with_expressions<'a>(block: Writer<'a>, avatar: &Avatar, curves: &CurveTable) -> Writer<'a> {
    let (mut rows, mut binds) = (Vec::new(), Vec::new());
    for expression in &avatar.expressions {
        // Meshes that share a row have the same weight in it.
        let mut offsets: BTreeMap<_, _> = expression
            .morphs
            .iter()
            .map(|bind| (curves.of_morphs[bind.mesh][bind.morph], bind.weight))
            .collect();
        for bind in &expression.materials {
            offsets.extend(
                curves
                    .of_targets
                    .get(&Target::Material(bind.material, bind.property))
                    .map(|&row| (row as u32, bind.offset)),
            );
        }
        rows.push(ExpressionRow {
            curve: curves.of_targets[&Target::Expression(expression.name.clone())] as u16,
            is_binary: expression.is_binary.into(),
            group: expression.group(),
            overrides: std::array::from_fn(|group| {
                if group == usize::from(expression.group()) {
                    0
                } else {
                    expression.overrides[group] as u8
                }
            }),
            binds: offsets.len() as u32,
        });
        binds.extend(offsets.into_iter().map(|(curve, offset)| ExpressionBind { curve, offset }));
    }
    block.with_rows(Section::Expressions, rows).with_rows(Section::ExpressionBinds, binds)
}

pub fn with_springs<'a>(block: Writer<'a>, avatar: &Avatar) -> Writer<'a> {
    let (mut rows, mut lists, mut runs) = (Vec::new(), Vec::new(), BTreeMap::new());
    for spring in &avatar.springs {
        let colliders = *runs.entry(&spring.colliders).or_insert_with(|| {
            lists.extend(spring.colliders.iter().map(|&index| index as u32));
            [lists.len() - spring.colliders.len(), lists.len()].map(|end| end as u32)
        });
        rows.push(SpringRow {
            joint: spring.joint as u16,
            center: spring.center.map_or(u16::MAX, |center| center as u16),
            colliders,
            tail: spring.tail.as_vec3().into(),
            gravity: spring.gravity.as_vec3().into(),
            stiffness: spring.stiffness as f32,
            drag: spring.drag,
            radius: spring.radius as f32,
        });
    }
    rows.sort_by_key(|row| row.joint);
    let colliders =
        avatar.colliders.iter().filter(|_| !avatar.springs.is_empty()).map(|collider| {
            ColliderRow {
                joint: collider.joint as u32,
                ends: collider.ends.map(|end| end.as_vec3().into()),
                radius: collider.radius as f32,
            }
        });
    block
        .with_rows(Section::Springs, rows)
        .with_rows(Section::Colliders, colliders)
        .with_rows(Section::ColliderLists, lists)
}
