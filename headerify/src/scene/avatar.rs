//! A VRM avatar's expressions and spring bones.

use glam::DVec3;

use super::Property;

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Avatar {
    /// Each has a unique name.
    pub expressions: Vec<Expression>,
    /// At most one for a joint.
    pub springs: Vec<Spring>,
    pub colliders: Vec<Collider>,
}

impl Avatar {
    pub fn joints_mut(&mut self) -> impl Iterator<Item = &mut usize> {
        let swung = self
            .springs
            .iter_mut()
            .flat_map(|spring| spring.center.iter_mut().chain([&mut spring.joint]));
        swung.chain(self.colliders.iter_mut().map(|collider| &mut collider.joint))
    }

    /// Remaps mesh and material indices, and drops the binds that map to `None`.
    pub fn renumber(
        &mut self,
        mesh: impl Fn(usize) -> Option<usize>,
        material: impl Fn(usize) -> Option<usize>,
    ) {
        for expression in &mut self.expressions {
            expression
                .morphs
                .retain_mut(|bind| mesh(bind.mesh).map(|index| bind.mesh = index).is_some());
            expression.materials.retain_mut(|bind| {
                material(bind.material).map(|index| bind.material = index).is_some()
            });
        }
    }
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Expression {
    /// A preset uses its VRM 1 name.
    pub name: String,
    pub is_binary: bool,
    /// How it overrides the mouth, blink and look-at expressions.
    pub overrides: [Override; 3],
    pub morphs: Vec<MorphWeight>,
    pub materials: Vec<MaterialBind>,
}

impl Expression {
    /// Its index among [`overrides`](Self::overrides), or 3 if nothing overrides it.
    pub fn group(&self) -> u8 {
        match &*self.name {
            "aa" | "ih" | "ou" | "ee" | "oh" => 0,
            "blink" | "blinkLeft" | "blinkRight" => 1,
            "lookUp" | "lookDown" | "lookLeft" | "lookRight" => 2,
            _ => 3,
        }
    }
}

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub enum Override {
    None,
    Block,
    Blend,
}

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct MorphWeight {
    pub mesh: usize,
    pub morph: usize,
    pub weight: f32,
}

/// What an expression adds to one number of a material.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct MaterialBind {
    pub material: usize,
    #[serde(with = "crate::cache::plain")]
    pub property: Property,
    pub offset: f32,
}

/// One swinging joint, as the runtime's `SpringRow` describes it.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Spring {
    pub joint: usize,
    pub center: Option<usize>,
    pub tail: DVec3,
    pub gravity: DVec3,
    pub stiffness: f64,
    pub drag: f32,
    pub radius: f64,
    pub colliders: Vec<usize>,
}

/// A capsule in a joint's own space.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Collider {
    pub joint: usize,
    pub ends: [DVec3; 2],
    pub radius: f64,
}
