//! Models that are made, replaced and freed while a game runs.

use std::time::{Duration, Instant};

use headerify::{Config, Error, HotReload};
use skin_runtime::{Animator, Mask, OwnedModel, Pose};

use crate::stick::{self, Channel};
use crate::support::*;
use crate::worm;

#[test]
fn a_copy_plays_as_its_original_after_that_is_gone() {
    for original in [&worm::MODEL, &hero::MODEL, &hero::moves::MODEL] {
        let owned = std::thread::spawn(|| OwnedModel::new(original).clone()).join().unwrap();
        let copy = owned.model();
        for (ours, theirs) in copy.clips().iter().zip(original.clips()) {
            assert!(ours.events().eq(theirs.events()) && ours.spans().eq(theirs.spans()));
            assert_eq!((ours.name(), ours.root_motion()), (theirs.name(), theirs.root_motion()));
            let (mut a, mut b) = (Pose::new(copy.skeleton()), Pose::new(original.skeleton()));
            a.sample(ours, 0.3);
            b.sample(theirs, 0.3);
            assert_eq!(bones(&a), bones(&b));
            for (ours, theirs) in copy.meshes().iter().zip(original.meshes()) {
                assert_eq!(skinned(ours, &a), skinned(theirs, &b));
                assert_eq!(format!("{:?}", ours.submeshes()), format!("{:?}", theirs.submeshes()));
            }
        }
    }
}

#[test]
fn a_dropped_model_frees_all_that_it_took() {
    let counted = allocation_counter::measure(|| drop(OwnedModel::new(&hero::MODEL)));
    let texture = include_bytes!("../../../samples/assets/hero.png").len() as u64;
    assert!(counted.bytes_max > texture);
    assert_eq!(counted.bytes_current, 0);
}

#[test]
fn materials_that_shared_a_texture_still_do() {
    let owned = OwnedModel::new(&hero::MODEL);
    let submeshes = owned.model().meshes().iter().flat_map(|mesh| mesh.submeshes());
    let maps: Vec<_> = submeshes.filter_map(|submesh| submesh.material().diffuse_map()).collect();
    assert!(maps.len() > 2 && maps.iter().all(|map| std::ptr::eq(*map, maps[0])));
}

/// The limit only keeps a failure from hanging the test.
fn next(reload: &mut HotReload) -> Result<OwnedModel, Error> {
    let start = Instant::now();
    loop {
        if let Some(news) = reload.poll() {
            return news;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "nothing was reloaded");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_save_shows_in_the_running_game_and_a_broken_file_keeps_the_old_model() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("stick.dae");
    let text = |metres: f32| {
        let slide: Channel = ("j0/t.X", &[(0.0, 0.0), (1.0, metres)]);
        stick::text(&[("slide", &[slide])])
    };
    std::fs::write(&file, text(1.0)).unwrap();
    // This stands for the generated code that the game was built with.
    let built = Config::new(&file).bake().unwrap().leak();
    let mut reload = HotReload::new(Config::new(&file)).unwrap().fitting(built.skeleton()).unwrap();
    let mut animator = Animator::new([Mask::ALL]);
    animator[0].play(built.clips()[0], 0.0);
    let mut frame = |reload: &HotReload| {
        let (model, mut pose) = (reload.model(), Pose::new(built.skeleton()));
        animator.update_with(model.clips(), 0.1);
        animator.apply_with(model.clips(), &mut pose, ..);
        position(&pose, stick::joints(&built)[0]).x
    };
    assert_about(frame(&reload), 0.1, 1e-3);

    std::fs::write(&file, text(20.0)).unwrap();
    next(&mut reload).unwrap();
    assert_about(frame(&reload), 4.0, 1e-2);

    std::fs::write(&file, &text(1.0)[..900]).unwrap();
    assert_eq!(next(&mut reload).unwrap_err().file(), file);
    std::fs::write(&file, text(1.0).replace("j3", "toe")).unwrap();
    assert!(next(&mut reload).unwrap_err().to_string().contains("build the game again"));
    std::fs::remove_file(&file).unwrap();
    next(&mut reload).unwrap_err();
    assert_about(frame(&reload), 6.0, 1e-2);

    std::fs::write(&file, text(-1.0)).unwrap();
    next(&mut reload).unwrap();
    assert_about(frame(&reload), -0.4, 1e-3);
}

#[test]
fn a_file_that_a_reload_first_reads_is_watched_from_then_on() {
    let folder = tempfile::tempdir().unwrap();
    let text = |name| stick::text(&[(name, &[("j0/t.X", &[(0.0, 0.0), (1.0, 1.0)])])]);
    let manifest = stick::write(folder.path(), &[], "");
    let mut reload = HotReload::new(Config::new(&manifest)).unwrap();
    let more = folder.path().join("more.dae");
    std::fs::write(&more, text("a")).unwrap();
    std::fs::write(&manifest, "model = 'stick.dae'\nclips_from = 'more.dae'").unwrap();
    assert_eq!(next(&mut reload).unwrap().model().clips().len(), 0);
    std::fs::write(&more, text("other")).unwrap();
    assert_eq!(next(&mut reload).unwrap().model().clips().len(), 1);
}

#[test]
fn a_file_that_is_missing_is_watched_until_it_arrives() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    let manifest = stick::write(folder.path(), &[], "");
    let mut reload = HotReload::new(Config::new(&manifest)).unwrap();

    std::fs::write(&manifest, "model = 'stick.dae'\nclips_from = 'late.dae'").unwrap();
    next(&mut reload).unwrap_err();
    write("late.dae", stick::text(&[("a", &[("j0/t.X", &[(0.0, 0.0), (1.0, 1.0)])])]).as_bytes());
    next(&mut reload).unwrap();
    assert_eq!(reload.model().clips().len(), 1);

    let gltf = r#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"emissiveTexture": {"index": 0}}], "textures": [{"source": 0}], "images": [{"uri": "glow.png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "card.bin"}]}"#;
    write("card.gltf", gltf.as_bytes());
    std::fs::write(&manifest, "model = 'card.gltf'").unwrap();
    next(&mut reload).unwrap_err();
    write("card.bin", bytemuck::cast_slice(&[0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]));
    next(&mut reload).unwrap();
    assert_eq!(reload.warnings().len(), 1);
    write("glow.png", include_bytes!("../../../samples/assets/hero.png"));
    next(&mut reload).unwrap();
    assert!(reload.warnings().is_empty());
}
