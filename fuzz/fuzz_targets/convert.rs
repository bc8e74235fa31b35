//! Any bytes are refused with a short message, or give a model that poses to finite numbers.

#![no_main]

mod mutate;
#[path = "../../tests/tests/reading/support/zip.rs"]
mod zip;

use std::path::PathBuf;
use std::sync::LazyLock;

use headerify::Config;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use skin_runtime::{BoneMatrix, Model, Pose, SkinnedVertex};

static FILE: LazyLock<PathBuf> = LazyLock::new(|| {
    std::env::temp_dir().join(format!("headerify-fuzz-{}.dae", std::process::id()))
});

fuzz_target!(|bytes: &[u8]| {
    // The length picks the options, so that every seed is a plain file.
    let has = |bit: usize| bytes.len() >> bit & 1 == 1;
    let zipped = (bytes.len().is_multiple_of(11))
        .then(|| zip::zip(&[("a/model.dae", bytes), ("a/b.png", b"GIF89a")]));
    std::fs::write(&*FILE, zipped.as_deref().unwrap_or(bytes)).unwrap();
    let config = Config::new(&*FILE).tangents(has(0));
    let config = if has(1) && has(2) { config.clips_from(&*FILE) } else { config };
    let result = config.bake();
    std::fs::remove_file(&*FILE).unwrap();
    match result {
        Err(error) => assert!(error.to_string().len() < 4000),
        Ok(baked) => {
            baked.with_model(play);
            if has(3) && has(4) && has(5) {
                assert!(baked.to_source().contains("SKELETON"));
            }
        }
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::mutate(data, size, max_size, seed)
});

fn play(model: &Model<'_>) {
    let mut pose = Pose::new(model.skeleton());
    assert_finite(model, &pose);
    for clip in model.clips().iter().take(4) {
        pose.sample(clip, clip.duration() * 0.37);
        assert_finite(model, &pose);
    }
}

fn assert_finite(model: &Model<'_>, pose: &Pose<'_>) {
    let mut bones = vec![BoneMatrix::IDENTITY; model.skeleton().bone_count()];
    pose.bone_matrices(&mut bones);
    for mesh in model.meshes() {
        let mut vertices = vec![SkinnedVertex::default(); mesh.vertex_count()];
        mesh.skin(&bones, pose.morph_weights(), &mut vertices);
        let numbers = vertices.iter().flat_map(|vertex| [vertex.position, vertex.normal]);
        assert!(numbers.flatten().all(f32::is_finite));
    }
}
