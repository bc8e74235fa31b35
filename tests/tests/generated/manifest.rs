//! A mistake in a manifest is located, and explained.

use std::fs;

use headerify::{Axis, Baked, Config, Error, WarningKind};

use crate::{fixture, workspace};

/// Bakes a manifest of the worm, whose second line is the first of `text`.
fn bake_with(text: &str, options: fn(Config) -> Config) -> Result<Baked, Error> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("worm.toml");
    fs::write(&file, format!("model = {:?}\n{text}", fixture("worm.dae"))).unwrap();
    options(Config::new(file)).bake()
}

fn bake(text: &str) -> Result<Baked, Error> {
    bake_with(text, |config| config)
}

#[test]
fn each_mistake_names_its_line_and_cause() {
    let cases = [
        ("scale = ", 2, "not valid TOML"),
        ("scael = 2", 2, "`scale`"),
        ("scale = 0", 2, "1e-9"),
        ("scale = nan", 2, "1e-9"),
        ("up = 'w'", 2, "`w`"),
        ("allow = ['missing-textures']", 2, " missing-texture,"),
        ("clips_from = ['run.dae']", 2, "there is no file"),
        ("[clips.bnd]", 2, "choose a `source`"),
        ("[clips.a]\nsource = 'bnd'", 3, "`bend`"),
        ("[clips.bend]\nloop = 'yes'", 3, "true"),
        ("[clips.bend]\nrange = [0.5, 0.2]", 3, "in that order"),
        ("[clips.bend]\nrange = [0, 30]", 3, "`fps`"),
        ("[clips.bend]\nrange = [0, 0.5]\nevents = { late = 0.7 }", 4, "past the end"),
        ("[clips.bend]\nroot_motion = true", 3, "in-place"),
        ("[clips.bend]\nroot_joint = 'Rot'\nroot_motion = 'travel'", 3, "`Root`"),
        ("[clips.bend]\nroot_joint = 'Root'", 3, "needs `root_motion`"),
        ("[clips.bend]\nspans = { hit = [0.5, 0.5] }", 3, "no length"),
        ("[clips.bend]\nspans = { hit = 0.5 }", 3, "`[start, end]`"),
        ("[clips.bend]\nspans = { hit = [0.5, 2] }", 3, "past the end"),
        ("[clips.bend]\nspans = { hit = [[0, 0.5], [0.4, 1]] }", 3, "overlap"),
        ("[clips.bend]\nvertical_motion = true", 3, "needs `root_motion"),
        ("[clips.bend]\nground_speed = [1, 2]", 3, "`[x, y, z]`"),
        ("[clips.arc]\nground_speed = 1\nroot_motion = 'travel'", 3, "its own travel"),
        ("feet = true", 2, "name each foot"),
        ("feet = { step = 'Fim' }", 2, "`Fin`"),
        ("[masks.top]\nfrom = []", 3, "leave `from` out"),
        ("[clips.bend]\nadditive = { clip = 'step' }", 3, "`steps`"),
        ("[masks.top]\nfrom = 'Sokcet'", 3, "`Socket`"),
        ("[masks.top]\nweights = { Fin = 2 }", 3, "from 0 to 1"),
    ];
    for (text, line, cause) in cases {
        let report = bake(text).unwrap_err().to_string();
        assert!(
            report.contains(&format!("worm.toml:{line}")) && report.contains(cause),
            "{report}"
        );
    }
}

#[test]
fn listed_clips_come_first_and_the_others_stay() {
    let baked = bake("[clips.turn]\nsource = 'arc'\n[clips.bend]").unwrap();
    baked.with_model(|model| {
        let names: Vec<_> = model.clips().iter().map(|clip| clip.name()).collect();
        assert_eq!(names, ["turn", "bend", "steps", "stride"]);
    });
}

#[test]
fn an_option_at_the_door_overrides_the_manifest() {
    assert_eq!(bake("max_error = 0.5").unwrap().error_budget(), 0.5);
    assert_eq!(bake_with("max_error = 0.5", |c| c.max_error(0.25)).unwrap().error_budget(), 0.25);
}

#[test]
fn a_loop_that_does_not_close_is_warned_of() {
    let baked = bake("[clips.stride]\nloop = true").unwrap();
    let warnings: Vec<_> = baked.warnings().iter().map(|w| (w.kind(), w.line())).collect();
    assert_eq!(warnings, [(WarningKind::OpenLoop, Some(2))]);
    assert!(
        bake("[clips.stride]\nloop = true\nroot_motion = 'travel'").unwrap().warnings().is_empty()
    );
}

#[test]
fn a_budget_that_cannot_be_met_is_warned_of() {
    let baked = bake("max_error = 1e-9").unwrap();
    assert!(baked.warnings().iter().any(|warning| warning.kind() == WarningKind::OverBudget));
    assert!(baked.clip_reports().all(|report| report.max_error < 1e-4));
}

#[test]
fn a_clip_of_no_length_plays() {
    bake("[clips.bend]\nrange = [0.5, 0.5]\nevents = { only = 0 }").unwrap().with_model(|model| {
        let (clip, mut pose) = (model.clips()[0], skin_runtime::Pose::new(model.skeleton()));
        pose.sample_looped(clip, -3.0);
        assert_eq!((clip.duration(), pose.morph_weights()), (0.0, &[1.0][..]));
        let mut playhead = skin_runtime::Playhead::new(clip);
        assert_eq!((0..3).flat_map(|_| playhead.update(0.1).events()).count(), 1);
    });
}

#[test]
fn an_entry_that_forgets_its_file_does_not_take_the_only_clip() {
    let folder = tempfile::tempdir().unwrap();
    let (file, idle) = (folder.path().join("a.toml"), workspace().join("samples/assets/idle.dae"));
    let bake = |entry: &str| {
        fs::write(&file, format!("model = {idle:?}\n[clips.run]\n{entry}")).unwrap();
        Config::new(&file).bake()
    };
    assert!(bake("").unwrap_err().to_string().contains("name its `file`"));
    assert_eq!(bake("range = [0, 1]").unwrap().leak().clips()[0].duration(), 1.0);
}

#[test]
fn a_file_that_is_named_twice_is_read_once() {
    let again = |config: Config| config.clips_from(fixture("../format-1/worm.dae"));
    assert_eq!(bake_with("", again).unwrap().clip_reports().len(), 4);
}

#[test]
fn a_model_named_after_its_clip_file_is_warned_of() {
    let [run, hero] =
        ["run", "hero"].map(|name| workspace().join(format!("samples/assets/{name}.dae")));
    let baked = Config::new(run).clips_from(hero).bake().unwrap();
    assert!(baked.warnings().iter().any(|warning| warning.message().contains("name it first")));
}

#[test]
fn clips_are_shared_only_in_one_space() {
    let fits = |options: fn(Config) -> Config| {
        let other = bake_with("", options).unwrap().leak();
        bake("").unwrap().with_model(|model| other.clips()[0].fits(model.skeleton()))
    };
    assert!(fits(|config| config.meshes(false).max_error(0.1)));
    assert!(!fits(|config| config.scale(100.0)));
    assert!(!fits(|config| config.up(Axis::Z)));
}
