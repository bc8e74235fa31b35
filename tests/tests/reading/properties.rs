//! What holds for any rig, and for any damage to a file.

use glam::{DAffine3, DVec3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::support::*;

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn vector(range: std::ops::Range<f64>) -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(range).prop_map(DVec3::from)
}

fn key() -> impl Strategy<Value = Key> {
    let scale = prop_oneof![Just(DVec3::ONE), vector(0.5..1.5)];
    (vector(-1.0..1.0), -85.0..85.0, scale).prop_map(|(shift, degrees, scale)| Key {
        shift,
        degrees,
        scale,
    })
}

fn placement() -> impl Strategy<Value = DAffine3> {
    (key(), select(&[1.0, 1.0, -1.0][..])).prop_map(|(key, mirror)| {
        DAffine3::from_translation(key.shift)
            * DAffine3::from_rotation_y(key.degrees.to_radians())
            * DAffine3::from_scale(key.scale * mirror)
    })
}

prop_compose! {
    /// A bone with no parent yet, which may be skewed and may mirror.
    fn bone()(
        axis in vector(0.1..1.0),
        skew_degrees in prop_oneof![Just(0.0), -40.0..40.0],
        signs in prop::array::uniform3(select(&[1.0, 1.0, 1.0, -1.0][..])),
        rest in key(),
        steps in vec((0.05..0.6, key()), 0..5),
        inverse_bind in placement(),
    ) -> Bone {
        let mirror = |key: Key| Key { scale: key.scale * DVec3::from(signs), ..key };
        let keys = steps.into_iter().scan(0.0, |time, (step, key)| {
            Some((std::mem::replace(time, *time + step), mirror(key)))
        });
        let keys = keys.collect();
        Bone { parent: None, axis, skew_degrees, rest: mirror(rest), keys, inverse_bind }
    }
}

prop_compose! {
    pub fn rig()(
        tree in vec((bone(), any::<Index>()), 1..12),
        bind_shape in placement(),
        vertices in vec((vector(-1.0..1.0), vec((any::<Index>(), 0.01..1.0), 0..=8)), 6..16),
    ) -> Rig {
        let link = |(at, (bone, parent)): (usize, (Bone, Index))| {
            Bone { parent: parent.index(at + 1).checked_sub(1), ..bone }
        };
        let mut bones: Vec<_> = tree.into_iter().enumerate().map(link).collect();
        if bones[0].keys.is_empty() {
            bones[0].keys = vec![(0.0, bones[0].rest)];
        }
        let weight = |&(bone, weight): &(Index, f64)| (bone.index(bones.len() + 1) as i32 - 1, weight);
        let weights = vertices.iter().map(|(_, pairs)| pairs.iter().map(weight).collect()).collect();
        let positions = vertices.iter().map(|(position, _)| position.to_array()).collect();
        Rig { bones, bind_shape, positions, weights }
    }
}

/// A file with a little of everything.
fn rich_file(spelling: Spelling) -> String {
    let rig = Rig::arm();
    let (mut dae, prop) = (rig.dae(spelling), textured("data:image/png;base64,iVBORw0KGgo="));
    dae.geometries += &geometry("bulge", &[[0.5; 3]; 6], "");
    dae.geometries += &prop.geometries.edit("shape", "prop").edit("triangles", "polygons");
    dae.controllers += &morph("RELATIVE", &[("bulge", 0.25)]);
    let keys = Channel::new("swell", "morph-weights(0)", &[(0.0, [0.0]), (1.0, [1.0])]);
    let keys = keys.interpolated(&["BEZIER", "STEP"]).with("IN_TANGENT", &[[0.5; 2]; 2]);
    dae.animations += &keys.with("OUT_TANGENT", &[[0.25; 2]; 2]).text();
    dae.scene += &node("holder", r##"<instance_node url="#thing"/>"##);
    let Dae { images, effects, materials, scene, .. } = prop;
    Dae { images, effects, materials, library_nodes: scene.edit("shape", "prop"), ..dae }.text()
}

/// The file is refused with a short message, or gives a model that poses to finite numbers.
fn assert_handled(file: &[u8]) {
    match convert(file, |config| config.tangents(true)) {
        Err(error) => assert_says(&error, &["model.dae"]),
        Ok(baked) => {
            let clips = (0..clip_list(&baked).len()).map(|clip| Some((clip, 0.3)));
            for corner in clips.chain([REST]).flat_map(|when| corners(&baked, when)) {
                assert!(corner.position.is_finite() && corner.normal.is_finite());
            }
        }
    }
}

pub fn spelling() -> impl Strategy<Value = Spelling> {
    select(&[Spelling::Matrices, Spelling::Stacks][..])
}

const ODD_WORDS: &[&str] = &[
    "",
    "0",
    "-1",
    "2",
    "16",
    "4294967295",
    "1e-40",
    "1e14",
    "1e300",
    "NaN",
    "é",
    "#skin",
    "#thing",
];

#[test]
fn the_file_that_is_damaged_below_is_sound() {
    assert_eq!(corners(&bake(rich_file(Spelling::Stacks)), at(0.5)).len(), 15);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn random_rigs_stay_inside_the_error_budget(rig in rig(), spelling in spelling()) {
        rig.assert_played_by(&bake_with(rig.dae(spelling).text(), keeping_travel));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_cut_file_is_refused(cut: Index) {
        let text = rich_file(Spelling::Stacks);
        refused(&text[..cut.index(text.trim_end().len())], &[]);
    }

    #[test]
    fn changed_words_never_panic(
        spelling in spelling(),
        changes in vec((any::<Index>(), select(ODD_WORDS)), 1..4),
    ) {
        let mut text = rich_file(spelling);
        for (place, word) in changes {
            // Each attribute's value and each number.
            let starts = text.match_indices(['"', ' ', '>']).map(|(at, _)| at + 1).filter(|&at| {
                text[..at].ends_with("=\"") || text[at..].starts_with(|c: char| c == '-' || c.is_numeric())
            });
            let start = *place.get(&starts.collect::<Vec<_>>());
            let length = text[start..].find(['"', ' ', '<']).unwrap();
            text.replace_range(start..start + length, word);
        }
        assert_handled(text.as_bytes());
    }

    #[test]
    fn a_lost_or_repeated_line_never_panics(spelling in spelling(), place: Index, copies in 0..3_usize) {
        let text = rich_file(spelling);
        let mut lines: Vec<_> = text.lines().collect();
        let at = place.index(lines.len());
        lines.splice(at..=at, vec![lines[at]; copies]);
        assert_handled(lines.join("\n").as_bytes());
    }

    #[test]
    fn changed_bytes_never_panic(zipped: bool, changes in vec(any::<(Index, u8)>(), 1..4)) {
        let mut file = rich_file(Spelling::Matrices).into_bytes();
        if zipped {
            file = zip(&[("rig.dae", &file)]);
        }
        for (place, byte) in changes {
            *place.get_mut(&mut file) = byte;
        }
        assert_handled(&file);
    }
}
