//! Three characters with different proportions, joint names and rest poses play one set of clips.
//!
//! The clips were made for the ranger. The troll's were retargeted when it was converted, and the
//! strider's pose is retargeted from the ranger's every frame.
//!
//! `cargo run -p retarget` opens a window, and `-- --record FILE.gif` writes a GIF instead.

mod stage;
mod ranger {
    include!(concat!(env!("OUT_DIR"), "/hero.rs"));
}
mod troll {
    include!(concat!(env!("OUT_DIR"), "/troll.rs"));
}
mod strider {
    include!(concat!(env!("OUT_DIR"), "/strider.rs"));
}

use skin_render::{Canvas, Corner, Gpu, Input};
use skin_runtime::{Animator, Clip, Mask, Retargeter, Transform};

/// The ranger's and the troll's copy of each clip.
static CLIPS: [[&Clip; 2]; 4] = [
    [&ranger::clips::WALK, &troll::clips::WALK],
    [&ranger::clips::RUN, &troll::clips::RUN],
    [&ranger::clips::AIM, &troll::clips::AIM],
    [&ranger::clips::IDLE, &troll::clips::IDLE],
];
const SECONDS_A_CLIP: f32 = 2.0;

fn main() -> Result<(), skin_render::Error> {
    let gpu = Gpu::new()?;
    let stage = stage::Stage::new(&gpu);
    let retargeter = Retargeter::new(&ranger::HUMANOID, &strider::HUMANOID).with_foot_ik(true);
    let mut poses = (ranger::rest_pose(), troll::rest_pose(), strider::rest_pose());
    let mut animators = [Animator::new([Mask::ALL]), Animator::new([Mask::ALL])];
    let mut places = [Transform::IDENTITY; 3];
    let mut time = 0.0;

    let mut frame = |input: &Input, canvas: &mut Canvas| {
        let clips = CLIPS[(time / SECONDS_A_CLIP) as usize % CLIPS.len()];
        let [of_ranger, of_troll] = [0, 1].map(|who| {
            animators[who][0].play(clips[who], if time == 0.0 { 0.0 } else { 0.3 });
            animators[who].update(input.dt).root_motion()
        });
        time += input.dt;
        animators[0].apply(&mut poses.0);
        animators[1].apply(&mut poses.1);
        retargeter.apply(&poses.0, &mut poses.2);

        let steps = [of_ranger, of_troll, retargeter.root_motion(of_ranger)];
        places.iter_mut().zip(steps).for_each(|(place, step)| place.advance(step));
        stage.draw(canvas, [&poses.0, &poses.1, &poses.2], &places);
        canvas.text(Corner::BottomRight, clips[0].name());
    };

    let file = match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => match skin_render::run(&gpu, "Retargeting", &mut frame) {
            Err(error) if error.is_no_display() => {
                println!("There is no display, so this writes retarget.gif.");
                "retarget.gif".into()
            }
            outcome => return outcome,
        },
        [flag, file] if flag == "--record" => file.clone(),
        _ => {
            eprintln!("usage: retarget [--record FILE.gif]");
            std::process::exit(2);
        }
    };
    skin_render::record(&gpu, file, [540, 340], (0..160).map(|_| Input::new(0.05)), frame)
}
