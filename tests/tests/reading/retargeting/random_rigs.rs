//! Any humanoid plays any other's clip with no options, whatever its bones' axes, lengths, names and rest pose.

use glam::{DQuat, DVec3};
use proptest::prelude::*;
use proptest::sample::select;

use super::person::{Build, Person};
use super::playing::*;
use super::puppet::{Locals, told_nothing};
use super::schemes::ALL;
use crate::properties::seeded;

prop_compose! {
    fn build()(
        thigh in 0.25..0.6, shin in 0.25..0.6, foot in 0.08..0.2, half_hips in 0.06..0.16,
        trunk in 0.4..0.8, arm in 0.4..0.75, arm_drop in 0.0..75.0,
    ) -> Build {
        Build { thigh, shin, foot, half_hips, trunk, arm, arm_drop }
    }
}

/// What makes a person, which unlike one can be printed when a case fails.
#[derive(Clone, Debug)]
struct Recipe {
    scheme: usize,
    prefix: &'static str,
    is_upper_case: bool,
    build: Build,
    axes_seed: u64,
    /// Degrees by which the elbows are bent at rest.
    elbow_bend: f64,
}

prop_compose! {
    fn recipe()(
        scheme in 0..ALL.len(), prefix in select(&["", "", "rig:", "Character1_"][..]), is_upper_case: bool,
        build in build(), axes_seed: u64, elbow_bend in 0.0..25.0,
    ) -> Recipe {
        Recipe { scheme, prefix, is_upper_case, build, axes_seed, elbow_bend }
    }
}

impl Recipe {
    fn person(&self) -> Person {
        let mut random = fastrand::Rng::with_seed(self.axes_seed);
        let mut person = Person::with_axes(ALL[self.scheme], self.build, || {
            DQuat::from_array([(); 4].map(|()| random.f64() - 0.5)).normalize()
        });
        for joint in &mut person.joints {
            let name = format!("{}{}", self.prefix, joint.name);
            joint.name = if self.is_upper_case { name.to_uppercase() } else { name };
        }
        let bent = person.posed(&[
            (name_of(&person, "left_lower_arm"), DVec3::Y, -self.elbow_bend),
            (name_of(&person, "right_lower_arm"), DVec3::Y, self.elbow_bend),
        ]);
        person.resting_in(&bent)
    }
}

fn name_of<'p>(person: &'p Person, role: &str) -> &'p str {
    &person.joints.iter().find(|joint| joint.role.as_deref() == Some(role)).expect(role).name
}

/// From one role's joint to another's, by the test's own arithmetic.
fn bone(person: &Person, pose: &Locals, [from, to]: [&str; 2]) -> DVec3 {
    let joints = person.in_model_space(pose);
    let at = |role| joints[person.index(name_of(person, role))].translation;
    at(to) - at(from)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_random_rig_plays_another_random_rigs_clip(
        model in recipe(),
        source in recipe(),
        [raise, swing, bend, kick] in [10.0..70.0, -60.0..0.0, -80.0..0.0, -60.0..-30.0_f64],
    ) {
        let (model, source) = (model.person(), source.person());
        let moved = source.posed(&[
            (name_of(&source, "left_lower_arm"), DVec3::Y, bend),
            (name_of(&source, "left_upper_arm"), DVec3::Z, raise),
            (name_of(&source, "left_upper_arm"), DVec3::Y, swing),
            (name_of(&source, "right_upper_leg"), DVec3::X, kick),
        ]);
        let clip = source.gltf(&[(0.0, source.rest()), (1.0, moved.clone())]);
        let baked = told_nothing(&model.gltf(&[]), &clip);

        for (time, wanted) in [(0.0, source.rest()), (1.0, moved)] {
            let frame = Frame::new(&baked, Some((0, time)));
            // Legs may differ more, since their feet are put back.
            for (side, (from, to, most)) in SIDES.into_iter().flat_map(|side| {
                [("upper_arm", "lower_arm", 1.0), ("lower_arm", "hand", 1.0), ("upper_leg", "foot", 8.0)]
                    .map(|bone| (side, bone))
            }) {
                let roles = [from, to].map(|role| format!("{side}_{role}"));
                let (roles, got) = ([&*roles[0], &*roles[1]], frame.bone(side, from, to));
                let angle = degrees(got, bone(&source, &wanted, roles));
                prop_assert!(angle < most, "at {time} s, {} is {angle} degrees off", roles[0]);
                if most == 1.0 {
                    let stretch = got.length() - bone(&model, &model.rest(), roles).length();
                    prop_assert!(stretch.abs() < 1e-3, "{} stretches by {stretch}", roles[0]);
                }
            }
            let lift = frame.at("left_foot").y - Frame::new(&baked, None).at("left_foot").y;
            prop_assert!(lift.abs() < 0.01, "at {time} s, the standing foot is {lift} off the ground");
        }
    }
}
