//! A manifest's mirrored clips.

use glam::{DAffine3, DVec3, Vec3};
use headerify::{Baked, Config, Error};

use super::person::{Person, STOCKY};
use super::playing::*;
use super::schemes::{self, MIXAMO};
use crate::support::*;

const MIRRORED: &str = "
[clips.strafe_left]
file = 'clip.dae'
events = { left_foot = 0.0, FootR = 0.3, relief = 0.4 }
[clips.strafe_right]
mirror = 'strafe_left'";

/// A person whose clip is a run, turned to go left and ahead.
fn strafing(person: &Person, entries: &str) -> Result<Baked, Error> {
    let mut keys = recording(person, &playing(person, "run"));
    keys.iter_mut().for_each(|(_, pose)| pose[0] = DAffine3::from_rotation_y(0.7) * pose[0]);
    let folder = Folder::new();
    folder.write("model.dae", person.text());
    folder.write("clip.dae", person.dae(&keys).text());
    Config::new(folder.write("model.toml", format!("model = 'model.dae'{entries}"))).bake()
}

#[test]
fn each_joint_goes_where_its_twin_would_in_a_mirror() {
    for scheme in [MIXAMO, schemes::RIGIFY, schemes::DAZ, schemes::OWN] {
        let baked = strafing(&Person::new(scheme, STOCKY), MIRRORED).unwrap();
        for time in times(&baked, 10.0) {
            let [left, right] = [0, 1].map(|clip| Frame::new(&baked, Some((clip, time))));
            for (role, _) in baked.humanoid_roles() {
                let twin = role
                    .strip_prefix("left")
                    .map_or(role.replace("right", "left"), |rest| format!("right{rest}"));
                assert!(
                    right.at(role).distance(left.at(&twin).reflect(DVec3::X)) < 2e-3,
                    "{} {role}",
                    scheme.name
                );
                let [got, wanted] =
                    [right.turned(role, DVec3::Z), left.turned(&twin, DVec3::Z).reflect(DVec3::X)];
                assert!(degrees(got, wanted) < 1.5, "{} {role}", scheme.name);
            }
        }
    }
}

#[test]
fn root_motion_and_events_change_sides() {
    let entries = MIRRORED.edit("events", "root_motion = 'travel'\nevents");
    strafing(&Person::new(MIXAMO, STOCKY), &entries).unwrap().with_model(|model| {
        let [left, right] = ["strafe_left", "strafe_right"].map(|name| model.clip(name).unwrap());
        let [there, mirrored] =
            [left, right].map(|clip| Vec3::from(clip.root_motion().translation()));
        assert!(there.x > 1.0 && mirrored.distance(there.reflect(Vec3::X)) < 2e-3);
        let events: Vec<_> =
            right.events().map(|(time, event)| format!("{} {time:.2}", event.name())).collect();
        assert_eq!(events, ["right_foot 0.00", "FootL 0.30", "left_foot 0.33", "relief 0.40"]);
    });
}

#[test]
fn mistakes_are_located() {
    let person = Person::new(MIXAMO, STOCKY);
    for (from, to, says) in [
        ("mirror = 'strafe_left'", "mirror = 'strafe_lfet'", "did you mean `strafe_left`"),
        ("mirror =", "loop = false\nmirror =", "beside `mirror`"),
    ] {
        let error = strafing(&person, &MIRRORED.edit(from, to)).unwrap_err();
        assert_says(&error, &[says]);
        assert_eq!(error.line(), Some(6));
    }
}
