//! `headerify view`.

mod keys;
mod panels;

use headerify::HotReload;
use skin_render::{Canvas, Gpu, Input};
use skin_runtime::Model;

use super::framing::Framing;
use super::looks::{LookArgs, Looks};
use super::orbit::Orbit;
use super::studio::Studio;
use crate::failure::Failure;
use crate::model::{ModelArgs, warn};
use crate::stance::{Stance, StanceArgs};

const EXAMPLES: &str = "\
Examples:
  headerify view hero.dae run.dae shoot.dae
  headerify view hero.toml --clip run --layer shoot --from Spine1 --look toon --look shadow

The window lists its keys. It reloads when any file that it read is saved.";

/// Seconds that a notice stays.
const NOTICE: f32 = 3.0;

/// Play a model in a window
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct View {
    #[command(flatten)]
    stance: StanceArgs,
    #[command(flatten)]
    looks: LookArgs,
    #[command(flatten)]
    orbit: Orbit,
    #[command(flatten)]
    model: ModelArgs,
}

impl View {
    pub fn run(self) -> Result<(), Failure> {
        let mut watched = HotReload::new(self.model.config())?;
        warn(watched.warnings());
        self.looks.files().for_each(|file| watched.also_watch(file));
        let gpu = Gpu::new()?;
        let model = watched.model();
        let stance = self
            .stance
            .resolve(&model)?
            .or_named_clip(&model, watched.clip_origins())
            .or_first_clip(&model);
        let mut viewer = Viewer::new(&gpu, &model, stance, self.looks.load(&gpu)?, self.orbit);

        let title = format!("{} - Headerify", self.model.model.display());
        Ok(skin_render::run(&gpu, &title, |input, canvas| {
            match watched.poll() {
                Some(Ok(old)) => {
                    warn(watched.warnings());
                    viewer.reload(&gpu, &old.model(), &watched, self.looks.load(&gpu));
                }
                Some(Err(error)) => viewer.fail(&error.into()),
                None => {}
            }
            viewer.frame(&watched.model(), input, canvas);
        })?)
    }
}

/// What the window shows.
struct Viewer {
    studio: Studio,
    stance: Stance,
    orbit: Orbit,
    /// The orbit that the command line gave. Distance is measured from here, so that turning the
    /// camera does not move it in and out.
    home: Orbit,
    paused: bool,
    help: bool,
    /// Seconds played, for the looks that move.
    clock: f32,
    /// Why the files cannot be loaded, until they can.
    error: Option<String>,
    /// With the seconds left to show it.
    notice: (String, f32),
}

impl Viewer {
    fn new(gpu: &Gpu, model: &Model<'_>, stance: Stance, looks: Looks, orbit: Orbit) -> Self {
        Self {
            studio: Studio::new(gpu, model, looks, Framing::of_clip(model, &stance)),
            stance,
            orbit,
            home: orbit,
            paused: false,
            help: true,
            clock: 0.0,
            error: None,
            notice: Default::default(),
        }
    }

    fn frame(&mut self, model: &Model<'_>, input: &Input, canvas: &mut Canvas) {
        self.handle_input(model, input);
        self.notice.1 -= input.dt;
        let hull = &self.studio.framing.hull;
        let distance = self.home.distance(hull, self.studio.viewport(canvas.size()));
        self.orbit.steer(input, distance);
        let camera = self.orbit.camera(hull, distance);
        self.studio.draw(canvas, model, &self.stance, camera, [self.clock, input.dt]);
        self.write_panels(model, canvas);
    }

    fn notify(&mut self, notice: impl Into<String>) {
        self.notice = (notice.into(), NOTICE);
    }

    fn fail(&mut self, failure: &Failure) {
        eprintln!("error: {failure}");
        self.error = Some(failure.to_string());
    }

    /// Keeps the camera, the time, the looks, and the clips and joint that still have their names.
    fn reload(
        &mut self,
        gpu: &Gpu,
        old: &Model<'_>,
        watched: &HotReload,
        looks: Result<Looks, Failure>,
    ) {
        let (new, kept) = (&watched.model(), std::mem::take(&mut self.studio.looks));
        self.error = None;
        let looks = match looks {
            Ok(looks) => Looks { on: kept.on, level: kept.level, ..looks },
            Err(failure) => {
                self.fail(&failure);
                kept
            }
        };
        let clip = |index: usize| {
            new.clips().iter().position(|clip| clip.name() == old.clips()[index].name())
        };
        let joint = |joint| new.skeleton().joint(old.skeleton().joint_name(joint));
        let was_resting = self.stance.clip.is_none() && !old.clips().is_empty();
        self.stance.clip = self.stance.clip.and_then(clip);
        self.stance.layer = self.stance.layer.and_then(clip);
        self.stance.from = self.stance.from.and_then(joint);
        if !was_resting {
            self.stance = self.stance.or_first_clip(new);
        }
        self.studio = Studio::new(gpu, new, looks, Framing::of_clip(new, &self.stance));
        self.notify(match watched.warnings().len() {
            0 => "reloaded".to_owned(),
            count => format!("reloaded; warnings in the terminal: {count}"),
        });
    }
}
