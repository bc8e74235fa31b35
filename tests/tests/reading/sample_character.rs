//! The sample character, as Blender's three exporters write it.

use std::path::{Path, PathBuf};

use glam::DVec3;
use headerify::{Baked, Config};

use crate::support::*;

const FORMATS: [&str; 3] = ["hero.dae", "hero.glb", "hero.fbx"];

fn asset(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/assets").join(name)
}

/// The model with one clip, which is its own or a clip file's.
fn hero(model: &str, clip_file: Option<&str>) -> Baked {
    let folder = Folder::new();
    let mut config = Config::new(asset(model)).deny_warnings(true);
    if let Some(name) = clip_file {
        let copy = folder.write("played", std::fs::read(asset(name)).unwrap());
        config = config.clips_from(copy).keep_clips("played");
    }
    try_bake(&config).unwrap()
}

/// The exporters order and split vertices differently, and cut quads along either diagonal. So each
/// vertex is looked for by its position and UV.
#[track_caller]
fn assert_alike(found: &Baked, wanted: &Baked, when: When, what: &str) {
    let reach = f64::from(found.error_budget() + wanted.error_budget());
    let [mut found, mut wanted] = [found, wanted].map(|baked| corners(baked, when));
    for corners in [&mut found, &mut wanted] {
        corners.sort_by(|a, b| a.uv[0].total_cmp(&b.uv[0]));
    }
    let uv = |corner: &Corner| DVec3::new(corner.uv[0].into(), corner.uv[1].into(), 0.0);
    for (some, others) in [(&found, &wanted), (&wanted, &found)] {
        for corner in some {
            let first = others.partition_point(|other| other.uv[0] < corner.uv[0] - 1e-4);
            let near = others[first..].iter().take_while(|other| other.uv[0] < corner.uv[0] + 1e-4);
            let is_twin = |other: &Corner| {
                uv(other).distance(uv(corner)) < 2e-4
                    && other.position.distance(corner.position) <= reach
                    && other.normal.dot(corner.normal) > 0.99
            };
            assert!(near.into_iter().any(is_twin), "{what} at {when:?} lacks {corner:?}");
        }
    }
}

#[test]
fn its_three_formats_pose_alike() {
    let collada = hero("hero.dae", Some("walk.dae"));
    for model in ["hero.glb", "hero.fbx"] {
        let other = hero(model, None);
        assert_eq!(diffuse_map(&other).1, diffuse_map(&collada).1, "{model}");
        for frame in [0, 7, 19, 30] {
            assert_alike(&other, &collada, at(f64::from(frame) / 30.0), model);
        }
    }
    assert_alike(&hero("hero.glb", None), &collada, REST, "hero.glb");
}

#[test]
fn its_walk_in_any_format_plays_on_its_model_in_any_other() {
    let wanted = hero("hero.dae", Some("walk.dae"));
    for model in FORMATS {
        for clip_file in ["walk.dae", "hero.glb", "hero.fbx"] {
            let found = hero(model, Some(clip_file));
            assert_alike(&found, &wanted, at(0.4), &format!("{clip_file} on {model}"));
        }
    }
}
