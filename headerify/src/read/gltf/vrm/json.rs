//! The parts of VRM's JSON that are read. Names that end in 0 are VRM 0's.

use std::collections::BTreeMap;

use crate::read::gltf::object::{MaybeIndex, objects};

objects! {
    Vrm0 {
        humanoid: Humanoid0,
        blend_shape_master: BlendShapes0,
        secondary_animation: SpringBones0,
        material_properties: Vec<Material0>,
    }

    Humanoid0 {
        human_bones: Vec<HumanBone>,
    }

    BlendShapes0 {
        blend_shape_groups: Vec<Expression0>,
    }

    Expression0 {
        name: String,
        preset_name: String,
        is_binary: bool,
        binds: Vec<MorphBind>,
        material_values: Vec<MaterialBind0>,
    }

    MaterialBind0 {
        material_name: String,
        property_name: String,
        target_value: Vec<f32>,
    }

    SpringBones0 {
        bone_groups: Vec<Spring0>,
        collider_groups: Vec<ColliderGroup0>,
    }

    Spring0 {
        stiffness as "stiffiness" | "stiffness": Option<f32>,
        gravity_power: f32,
        gravity_dir: Option<Vector0>,
        drag_force: Option<f32>,
        hit_radius: f32,
        center: MaybeIndex,
        bones: Vec<MaybeIndex>,
        collider_groups: Vec<MaybeIndex>,
    }

    ColliderGroup0 {
        node: MaybeIndex,
        colliders: Vec<Collider0>,
    }

    Collider0 {
        offset: Vector0,
        radius: f32,
    }

    Vector0 {
        x: f64,
        y: f64,
        z: f64,
    }

    Material0 {
        shader: String,
        float_properties: BTreeMap<String, f32>,
        vector_properties: BTreeMap<String, Vec<f32>>,
        texture_properties: BTreeMap<String, MaybeIndex>,
    }

    Vrm1 {
        humanoid: Humanoid1,
        expressions: Expressions,
    }

    Humanoid1 {
        human_bones: BTreeMap<String, HumanBone>,
    }

    HumanBone {
        /// Only VRM 0 names it here.
        bone: String,
        node: MaybeIndex,
    }

    Expressions {
        preset: BTreeMap<String, Expression>,
        custom: BTreeMap<String, Expression>,
    }

    Expression {
        /// In an animation file, the node whose X is the weight.
        node: MaybeIndex,
        is_binary: bool,
        override_mouth: String,
        override_blink: String,
        override_look_at: String,
        morph_target_binds: Vec<MorphBind>,
        material_color_binds: Vec<ColorBind>,
        texture_transform_binds: Vec<UvBind>,
    }

    MorphBind {
        /// VRM 0 names a mesh, and VRM 1 a node.
        mesh: MaybeIndex,
        node: MaybeIndex,
        index: MaybeIndex,
        weight: f32,
    }

    ColorBind {
        material: MaybeIndex,
        r#type: String,
        target_value: Vec<f32>,
    }

    UvBind {
        material: MaybeIndex,
        scale: Option<[f32; 2]>,
        offset: [f32; 2],
    }

    SpringBones {
        colliders: Vec<Collider>,
        collider_groups: Vec<ColliderGroup>,
        springs: Vec<Spring>,
    }

    Collider {
        node: MaybeIndex,
        shape: Shapes,
    }

    Shapes {
        shape as "sphere" | "capsule": ColliderShape,
    }

    ColliderShape {
        offset: [f64; 3],
        tail: Option<[f64; 3]>,
        radius: f32,
    }

    ColliderGroup {
        colliders: Vec<MaybeIndex>,
    }

    Spring {
        joints: Vec<SpringJoint>,
        collider_groups: Vec<MaybeIndex>,
        center: MaybeIndex,
    }

    SpringJoint {
        node: MaybeIndex,
        hit_radius: f32,
        stiffness: Option<f32>,
        gravity_power: f32,
        gravity_dir: Option<[f64; 3]>,
        drag_force: Option<f32>,
    }
}
