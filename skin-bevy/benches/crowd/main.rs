//! 1,000 moving characters that each blend two clips, through `skin-bevy` and through
//! `bevy_animation`. `scripts/bench-bevy MODEL.glb` runs it.
//!
//! A frame is animation, transform propagation, and Bevy's own extraction of bone matrices into the
//! buffer that its renderer uploads. Nothing is culled or drawn.

mod crowds;
mod frame;
mod vertices;

use std::path::Path;
use std::process::exit;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use crowds::Crowd;
use frame::Settings;
use skin_bevy::LodSettings;
use skin_runtime::{Clip, Model};

const ROUNDS: usize = 15;
const FRAMES: u32 = 10;

fn main() {
    let Some(file) = std::env::args().skip(1).find(|argument| argument != "--bench") else {
        fail("usage: scripts/bench-bevy MODEL.glb");
    };
    let file = Path::new(&file);
    // Bevy plays a clip that travels as its file has it.
    let config = headerify::Config::new(file).root_motion(headerify::RootMotionKind::Keep);
    let model = config.bake().unwrap_or_else(|error| fail(error)).leak();
    let clips = two_clips(&model);
    let mut crowds = [
        Crowd::bevys(file, clips),
        Crowd::ours(&model, clips, LodSettings { max_pixels: 0.0 }),
        Crowd::ours(&model, clips, default()),
        Crowd::ours(&model, clips, default()).hide_all_but(10),
    ];
    println!(
        "{} characters of {} joints and {} meshes, blending `{}` and `{}`, on {} threads",
        crowds::COUNT,
        model.skeleton().joint_count(),
        model.meshes().len(),
        clips[0].name(),
        clips[1].name(),
        bevy::tasks::ComputeTaskPool::get().thread_num(),
    );

    // Both play the same frames, so they must end in the same pose.
    let mut times = [(); 4].map(|()| Settings::ALL.map(|_| Vec::new()));
    for _ in 0..ROUNDS {
        for (index, settings) in Settings::ALL.iter().enumerate() {
            for (crowd, times) in crowds.iter_mut().zip(&mut times) {
                times[index].push(time_frames(&mut crowd.app, settings));
            }
        }
    }
    let apart = vertices::distance([&crowds[0], &crowds[1]]);
    println!("their skinned vertices are within {:.3}% of the model's size", apart * 100.0);
    if apart > 0.005 {
        fail("the two crowds are in different poses");
    }

    let best @ [bevys, every_joint, ours, few] = times.map(|times| {
        let medians = times.into_iter().map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1);
        medians.zip(Settings::ALL).min_by_key(|(time, _)| *time).unwrap()
    });
    let names =
        ["bevy_animation", "skin-bevy with every joint", "skin-bevy", "skin-bevy with 10 in view"];
    for (name, (time, settings)) in names.into_iter().zip(best) {
        println!("{name}: {:.3} ms a frame, at best with {settings}", time.as_secs_f64() * 1e3);
    }
    println!("the time with 10 in view over that with all: {:.2}", few.0.div_duration_f64(ours.0));
    println!(
        "bevy_animation's time over that with every joint: {:.2}",
        bevys.0.div_duration_f64(every_joint.0)
    );
    println!("bevy_animation's time over skin-bevy's: {:.2}", bevys.0.div_duration_f64(ours.0));
}

fn time_frames(app: &mut App, settings: &Settings) -> Duration {
    settings.apply(app);
    app.update();
    let start = Instant::now();
    (0..FRAMES).for_each(|_| app.update());
    start.elapsed() / FRAMES
}

/// A walk and a run if there are such, and otherwise the first that take any time. A lone clip is
/// blended with itself at another time.
fn two_clips(model: &Model<'static>) -> [&'static Clip<'static>; 2] {
    let clips: Vec<_> =
        model.clips().iter().copied().filter(|clip| clip.duration() > 0.0).collect();
    let named = |word| clips.iter().copied().find(|clip| clip.name().to_lowercase().contains(word));
    match (named("walk"), named("run"), &clips[..]) {
        (Some(walk), Some(run), _) if walk.name() != run.name() => [walk, run],
        (_, _, &[first, second, ..]) => [first, second],
        (_, _, &[only]) => [only; 2],
        _ => fail("the model has no clip"),
    }
}

fn fail(cause: impl std::fmt::Display) -> ! {
    eprintln!("{cause}");
    exit(1)
}
