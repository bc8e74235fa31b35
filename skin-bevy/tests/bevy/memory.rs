//! A loaded model is freed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicIsize, Ordering};

use bevy::prelude::*;
use skin_bevy::prelude::*;
use skin_runtime::{Model, OwnedModel};

use crate::flag::Flag;
use crate::headless::{joint_at, load, run, run_until, watching};

/// Other tests run meanwhile, so it counts only the blocks of two sizes: a model's, and its skeleton's.
struct Counter {
    sizes: [AtomicIsize; 2],
    live: [AtomicIsize; 2],
}

#[global_allocator]
static COUNTER: Counter =
    Counter { sizes: [const { AtomicIsize::new(0) }; 2], live: [const { AtomicIsize::new(0) }; 2] };

impl Counter {
    fn count(&self, layout: Layout, change: isize) {
        for (size, live) in self.sizes.iter().zip(&self.live) {
            let size = size.load(Ordering::Relaxed);
            if size > 0
                && layout.align() == 64
                && (size..=size + 1024).contains(&layout.size().cast_signed())
            {
                live.fetch_add(change, Ordering::Relaxed);
            }
        }
    }

    fn live(&self) -> [isize; 2] {
        self.live.each_ref().map(|live| live.load(Ordering::Relaxed))
    }
}

// SAFETY: it only passes each call on.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counter {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.count(layout, 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        self.count(layout, -1);
        unsafe { System.dealloc(block, layout) }
    }
}

#[test]
fn reloads_leak_nothing_and_a_playing_clip_outlives_its_handle() {
    let edit = |file: &mut serde_json::Value| {
        for index in 1..=1500 {
            file["nodes"]
                .as_array_mut()
                .unwrap()
                .push(serde_json::json!({ "name": format!("{index:099}"), "mesh": 0 }));
            file["scenes"][0]["nodes"].as_array_mut().unwrap().push(index.into());
        }
    };
    let folder = tempfile::tempdir().unwrap();
    let files = [1.0, 2.0, 3.0].map(|speed| {
        Flag { speed, edit, ..Flag::PLAIN }.write(folder.path());
        headerify::Config::new(folder.path().join("flag.gltf"))
            .keep_meshes("*1")
            .bake()
            .unwrap()
            .as_bytes()
            .to_vec()
    });
    let skeleton = OwnedModel::new(&Model::new(
        OwnedModel::from_bytes(&files[0]).unwrap().model().skeleton(),
        &[],
        &[],
    ))
    .as_bytes()
    .len();
    COUNTER
        .sizes
        .iter()
        .zip([files[0].len() - 256, skeleton])
        .for_each(|(size, len)| size.store(len.cast_signed(), Ordering::Relaxed));

    std::fs::write(folder.path().join("flag.skin"), &files[0]).unwrap();
    let mut app = watching(folder.path());
    let (handle, model) = load(&mut app, "flag.skin");
    let held = model.clip("slide").unwrap().playhead().with_time(1.0).with_speed(0.0);
    let flag = app
        .world_mut()
        .spawn((Character::from(handle), Animator::playing(held), Inertialize))
        .with_child(OnJoint::named("tip"))
        .id();
    drop(model);
    run(&mut app, 1);
    assert_eq!(COUNTER.live(), [1, 1]);
    for version in [1, 2, 1, 2] {
        std::fs::write(folder.path().join("flag.skin"), &files[version]).unwrap();
        run_until(&mut app, |world| {
            (joint_at(world, flag, "tip").x - (version + 1) as f32).abs() < 0.1
        });
    }
    // The animator still holds the clip that it was given.
    run_until(&mut app, |_| COUNTER.live() == [2, 1]);
    app.world_mut().despawn(flag);
    run_until(&mut app, |_| COUNTER.live() == [0, 0]);
}
