//! Large files, with numbers of six decimals as exporters print them.

use glam::{DAffine3, DVec3};

use crate::dae::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// With normals, UVs and four weights a vertex.
    Skinned,
    /// Positions alone.
    Smooth,
    /// Positions alone, and so rough that nearly every corner needs a normal of its own.
    Jagged,
}

fn printed<const N: usize>(numbers: [f64; N]) -> [f64; N] {
    numbers.map(|number| (number * 1e6).round() / 1e6)
}

pub fn points(count: usize, roughness: f64) -> Vec<[f64; 3]> {
    let side = count.isqrt();
    let point = |at: usize| {
        let (x, y) =
            ((at % side) as f64 / (side - 1) as f64, (at / side) as f64 / (side - 1) as f64);
        printed([x, y, (x * 5.0 + y * 3.0).sin() / 9.0 + (at as f64).powi(2).sin() * roughness])
    };
    (0..side * side).map(point).collect()
}

/// Three for each triangle of a square sheet.
pub fn corners(count: usize) -> impl Iterator<Item = usize> {
    let side = count.isqrt();
    let cells = (0..side * (side - 1)).filter(move |at| at % side != side - 1);
    cells.flat_map(move |at| [at, at + 1, at + side, at + 1, at + side + 1, at + side])
}

fn triangles(count: usize, inputs: &str) -> String {
    faces("triangles", &format!("{inputs}<p>{}</p>", words(corners(count))))
}

pub fn scan(count: usize) -> Dae {
    Dae::mesh(&points(count, 0.0), &triangles(count, ""))
}

/// A square sheet.
pub fn grid(count: usize, shape: Shape) -> String {
    let points = points(count, if shape == Shape::Jagged { 0.1 } else { 0.0 });
    if shape != Shape::Skinned {
        return Dae::mesh(&points, &triangles(count, "")).text();
    }
    let normal = |&[x, y, z]: &[f64; 3]| printed(DVec3::new(x, y, z + 2.0).normalize().into());
    let sources = source("normals", &points.iter().map(normal).collect::<Vec<_>>())
        + &source("uvs", &points.iter().map(|&[x, y, _]| [x, y]).collect::<Vec<_>>());
    let inputs = shared_input("NORMAL", "normals", 0) + &shared_input("TEXCOORD", "uvs", 0);
    rigged(Dae::mesh(&points, &(sources + &triangles(count, &inputs))), &points, 50, 30, 0)
}

/// A rope with a hundred vertices for each ten joints.
pub fn chain(joints: usize, frames: usize) -> String {
    rigged(scan(joints * 10), &points(joints * 10, 0.0), joints, frames, 0)
}

/// Each vertex has two more weights, which are too faint to keep.
pub fn faint_weights(count: usize, frames: usize) -> String {
    rigged(scan(count), &points(count, 0.0), 20, frames, 2)
}

/// Skins a sheet to a chain of joints along Y, which ripples.
fn rigged(mesh: Dae, points: &[[f64; 3]], joints: usize, frames: usize, faint: usize) -> String {
    let (step, names) =
        (1.0 / joints as f64, (0..joints).map(|at| format!("j{at}")).collect::<Vec<_>>());
    let shift = |y: f64| DAffine3::from_translation(DVec3::Y * y);
    let binds: Vec<_> =
        (names.iter().zip(1..)).map(|(name, at)| (&**name, shift(-step * f64::from(at)))).collect();
    let weights = |&[x, y, _]: &[f64; 3]| {
        let first = (y * (joints - 4 - faint) as f64) as i32;
        let heavy = printed([x / 4.0, 0.5 - x / 4.0, 0.5 - y / 4.0, y / 4.0]);
        (first..).zip(heavy.into_iter().chain(vec![1e-5; faint])).collect()
    };
    let keys = |(name, at): (&String, i32)| {
        let key = |frame: usize| {
            let time = frame as f64 / 30.0;
            let wave = |pace: f64| (time * pace + f64::from(at) * step * 6.0).sin() * step * 2.0;
            let turn = DAffine3::from_rotation_z(wave(3.0)) * DAffine3::from_rotation_x(wave(2.0));
            (time, printed(cells(shift(step) * turn)))
        };
        let keys: Vec<_> = (0..frames).map(key).collect();
        Channel::new(&format!("{name}-keys"), &format!("{name}/m"), &keys).text()
    };
    let rest = words(cells(shift(step)));
    let open = |name| format!(r#"<node id="{name}" type="JOINT"><matrix sid="m">{rest}</matrix>"#);
    let body = node("body", r##"<instance_controller url="#skin"/>"##);
    let weights: Vec<_> = points.iter().map(weights).collect();
    let dae = Dae {
        controllers: skin(["skin", "shape"], DAffine3::IDENTITY, &binds, &weights),
        animations: names.iter().zip(0..).map(keys).collect(),
        scene: body + &names.iter().map(open).collect::<String>() + &"</node>".repeat(joints),
        ..mesh
    };
    dae.text()
}

/// Every morph moves every vertex.
pub fn morphs(count: usize, targets: usize) -> String {
    let names: Vec<_> = (0..targets).map(|at| format!("target{at}")).collect();
    let mut dae = scan(count);
    for (name, at) in names.iter().zip(1..) {
        dae.geometries += &geometry(name, &points(count, f64::from(at) * 1e-4), "");
    }
    dae.controllers =
        morph("NORMALIZED", &names.iter().map(|name| (&**name, 0.0)).collect::<Vec<_>>());
    dae.scene = node("face", r##"<instance_controller url="#morph"/>"##);
    dae.text()
}

/// Each has a geometry and a node of its own.
pub fn props(count: usize) -> String {
    let (prop, mut dae) = (scan(16), Dae::default());
    for name in (0..count).map(|at| format!("prop{at}")) {
        dae.geometries += &prop.geometries.replace("shape", &name);
        dae.scene += &node(&format!("{name}-node"), &INSTANCE.replace("shape", &name));
    }
    dae.text()
}

pub fn nested(depth: usize) -> String {
    Dae { scene: "<node>".repeat(depth) + &"</node>".repeat(depth), ..Dae::default() }.text()
}

pub fn zeros(count: usize) -> String {
    Dae::triangle("").text().replace(">1 0 0 3", &format!(">{}1 0 0 3", "0 ".repeat(count)))
}

pub fn huge_count() -> String {
    Dae::triangle("").text().replace(r#"count="9""#, r#"count="100000000000000000000""#)
}

/// One key turns a triangle, and `joints` more with it.
pub fn turn(seconds: f64, degrees: f64, joints: usize) -> String {
    let dae = Dae::animated(ramp("turn", "thing/turn.ANGLE", &[(0.0, 0.0), (seconds, degrees)]));
    dae.text().replace(INSTANCE, &(INSTANCE.to_owned() + &r#"<node type="JOINT"/>"#.repeat(joints)))
}
