//! Posing and skinning on one core, each against a plain glam version in the same run.
//!
//! `cargo bench --bench cpu -- [MODEL [CLIP_FILE...]]` layers the last clip over the one before,
//! from the joint `Spine1` or else from the middle joint. With no files it uses the sample character.
//! Then it times each other piece of a frame beside the plain pose, always on the sample character.

mod pieces;
mod plain;
mod race;
mod rays;
mod retarget;

use std::hint::black_box;
use std::path::Path;

use glam::Mat4;
use headerify::Config;
use skin_runtime::{Animator, BoneMatrix, Clip, Joint, Mask, Mesh, Model, Pose, SkinnedVertex};

use race::race;

const CHARACTERS: usize = 1000;
const WEIGHT: f32 = 0.8;
const FRAME: f32 = 1.0 / 60.0;

fn main() -> Result<(), headerify::Error> {
    // Cargo runs a benchmark in its package's folder, and adds `--bench`.
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut files: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    if files.is_empty() {
        files = ["hero", "walk", "reload"].map(|name| format!("samples/assets/{name}.dae")).into();
    }
    let clip_files = files[1..].iter().map(|file| root.join(file));
    let baked = clip_files.fold(Config::new(root.join(&files[0])), Config::clips_from).bake()?;
    baked.with_model(|model| {
        for (clip, report) in model.clips().iter().zip(baked.clip_reports()) {
            let (name, bytes, error) = (clip.name(), report.bytes, report.max_error * 1000.0);
            println!("clip {name}: {bytes} bytes, off by at most {error:.2} mm");
        }
        run(model);
    });
    pieces::run();
    retarget::run(&root)
}

fn run(model: &Model) {
    let skeleton = model.skeleton();
    let mut pose = Pose::new(skeleton);
    if let [.., base, layer] | [base @ layer] = model.clips() {
        let middle = || skeleton.joints().nth(skeleton.joint_count() / 2);
        let from = skeleton.joint("Spine1").or_else(middle).expect("a skeleton has a joint");
        posing(&mut pose, [base, layer], from);
    }
    if let Some(mesh) = model.meshes().iter().max_by_key(|mesh| mesh.vertex_count()) {
        skinning(&pose, mesh);
        rays::run(model, &pose, mesh);
    }
}

/// A number from 0 to 100 that looks random.
fn scattered(seed: usize) -> f32 {
    ((seed as u32).wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b) >> 8) as f32
        / 167_772.16
}

fn posing(pose: &mut Pose, clips @ [base, layer]: [&Clip; 2], from: Joint) {
    let skeleton = pose.skeleton();
    let (count, mask) = (skeleton.bone_count(), Mask::subtree(from));
    let mut plain = plain::Character::new(skeleton, clips, from);
    let mut bones = vec![BoneMatrix::IDENTITY; count * CHARACTERS];
    let mut matrices = vec![Mat4::IDENTITY; skeleton.joint_count() * CHARACTERS];
    println!(
        "\n{} joints, {CHARACTERS} characters: sample, layer, bone matrices",
        skeleton.joint_count()
    );

    let forward = |round: usize, who: usize| scattered(who) + round as f32 * FRAME;
    let random = |round: usize, who: usize| scattered(who + round * CHARACTERS);
    for (name, clock) in [("forward", forward as fn(_, _) -> _), ("at random", random)] {
        let times = |round, who| clips.map(|clip| clock(round, who) % clip.duration().max(FRAME));
        let [ours, theirs] = race([
            &mut |round| {
                for (who, bones) in bones.chunks_exact_mut(count).enumerate() {
                    let [base_time, layer_time] = times(round, who);
                    pose.sample(base, base_time);
                    pose.layer(layer, layer_time, &mask, WEIGHT);
                    pose.bone_matrices(black_box(bones));
                }
            },
            &mut |round| {
                for (who, matrices) in matrices.chunks_exact_mut(skeleton.joint_count()).enumerate()
                {
                    plain.pose(times(round, who), WEIGHT, black_box(matrices));
                }
            },
        ]);
        report(name, ours, theirs, CHARACTERS, "character");
    }

    let player = |who| {
        let mut animator = Animator::new([Mask::ALL, mask]);
        animator[0].play(base, 0.0);
        animator[1].play(layer, 0.0);
        animator[1].set_weight(WEIGHT);
        animator.update(scattered(who));
        animator
    };
    let mut animators: Vec<_> = (0..CHARACTERS).map(player).collect();
    let [time] = race([&mut |_| {
        for (animator, bones) in animators.iter_mut().zip(bones.chunks_exact_mut(count)) {
            black_box(animator.update(FRAME));
            animator.apply(pose);
            pose.bone_matrices(black_box(bones));
        }
    }]);
    println!("  {:<12}{:.1} ns a character", "by Animator", time / CHARACTERS as f64);
}

fn skinning(pose: &Pose, mesh: &Mesh) {
    let mut bones = vec![BoneMatrix::IDENTITY; pose.skeleton().bone_count()];
    pose.bone_matrices(&mut bones);
    let matrices: Vec<_> =
        bones.iter().map(|bone| Mat4::from_cols_array_2d(&bone.to_cols())).collect();
    let vertices: Vec<_> = mesh.vertices().iter().map(plain::Vertex::new).collect();
    let mut out = vec![SkinnedVertex::default(); vertices.len()];
    let mut plain_out = out.clone();
    println!("\n{} vertices: positions and normals", vertices.len());
    let [ours, theirs] =
        race([&mut |_| mesh.skin(&bones, pose.morph_weights(), black_box(&mut out)), &mut |_| {
            plain::skin(&vertices, &matrices, black_box(&mut plain_out))
        }]);
    report("skinning", ours, theirs, vertices.len(), "vertex");
}

fn report(name: &str, ours: f64, theirs: f64, count: usize, unit: &str) {
    let (each, plain, ratio) = (ours / count as f64, theirs / count as f64, theirs / ours);
    println!(
        "  {name:<12}{each:.1} ns a {unit}; plain glam {plain:.1} ns; {ratio:.2} times as fast"
    );
}
