//! Retargeting a pose, against posing once more: sampling a clip and working out its bone matrices.

use std::hint::black_box;
use std::path::Path;

use headerify::Config;
use skin_runtime::{BoneMatrix, Pose, Retargeter};

use super::race::race;

const CHARACTERS: usize = 1000;

/// From the sample character to the troll, whose names, spine, fingers and rest pose all differ.
pub fn run(root: &Path) -> Result<(), headerify::Error> {
    let (assets, troll) =
        (root.join("samples/assets"), root.join("samples/retarget/assets/troll.glb"));
    let ranger = Config::new(assets.join("hero.dae"))
        .meshes(false)
        .clips_from(assets.join("walk.dae"))
        .bake()?;
    let troll = Config::new(troll).retarget_from(assets.join("walk.dae")).bake()?;
    let [from, to] = [&ranger, &troll].map(|baked| baked.humanoid().expect("both are people"));
    let retargeters =
        [false, true].map(|foot_ik| Retargeter::new(&from, &to).with_foot_ik(foot_ik));
    ranger.with_model(|ranger| {
        troll.with_model(|troll| {
            let sources: Vec<_> = (0..16_u8)
                .map(|step| {
                    let mut pose = Pose::new(ranger.skeleton());
                    pose.sample(ranger.clips()[0], f32::from(step) / 16.0);
                    pose
                })
                .collect();
            let retarget = |retargeter| {
                let (sources, mut pose) = (&sources, Pose::new(troll.skeleton()));
                move |_| {
                    for source in sources.iter().cycle().take(CHARACTERS) {
                        Retargeter::apply(retargeter, source, black_box(&mut pose));
                    }
                }
            };
            let mut pose = Pose::new(troll.skeleton());
            let mut bones = vec![BoneMatrix::IDENTITY; troll.skeleton().bone_count()];
            let mut posing = |round: usize| {
                for character in 0..CHARACTERS {
                    pose.sample_looped(troll.clips()[0], super::scattered(character + round));
                    pose.bone_matrices(black_box(&mut bones));
                }
            };
            let times =
                race([&mut posing, &mut retarget(&retargeters[0]), &mut retarget(&retargeters[1])]);
            let joints = [ranger, troll].map(|model| model.skeleton().joint_count());
            println!("\nRetargeting {} joints to {}", joints[0], joints[1]);
            for (name, time) in ["sample, bone matrices", "retarget", "retarget with foot IK"]
                .into_iter()
                .zip(times)
            {
                println!(
                    "  {name:24}{:7.0} ns  {:5.2} of posing",
                    time / CHARACTERS as f64,
                    time / times[0]
                );
            }
        });
    });
    Ok(())
}
