//! A window, and the loop that draws it.

mod controls;
mod failures;
mod input;
mod screen;

use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::NamedKey;
use winit::window::{Window, WindowId};

use crate::{Canvas, Error, Gpu};
use controls::Controls;
pub use input::{Input, Key};
use screen::Screen;

const LONGEST_STEP: Duration = Duration::from_millis(250);
/// How long a hidden window rests before it is tried again.
const REST: Duration = Duration::from_millis(50);

/// Opens a window, and calls `frame` to fill it until it is closed or Escape is pressed.
///
/// The canvas follows the window's size. A hidden window gets no frames, and a lost surface is
/// made again.
///
/// # Errors
/// If there is [no display](Error::is_no_display), `gpu` cannot draw to it or runs out of memory,
/// or this is the program's second call.
///
/// # Panics
/// If it is called off the main thread.
pub fn run(
    gpu: &Gpu,
    title: &str,
    mut frame: impl FnMut(&Input, &mut Canvas),
) -> Result<(), Error> {
    let events = EventLoop::new().map_err(|cause| match cause {
        EventLoopError::RecreationAttempt => Error::new("a program can open only one window"),
        _ => Error::no_display(),
    })?;
    let mut app = App {
        gpu,
        title,
        frame: &mut frame,
        screen: None,
        controls: Controls::default(),
        last_frame: None,
        outcome: Ok(()),
    };
    let ended = events.run_app(&mut app);
    app.outcome.and(ended.map_err(|cause| Error::new(format!("the display failed: {cause}"))))
}

struct App<'a> {
    gpu: &'a Gpu,
    title: &'a str,
    frame: &'a mut dyn FnMut(&Input, &mut Canvas),
    screen: Option<Screen>,
    controls: Controls,
    last_frame: Option<Instant>,
    outcome: Result<(), Error>,
}

impl App<'_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        let wanted = Window::default_attributes()
            .with_title(self.title)
            .with_inner_size(winit::dpi::LogicalSize::new(960, 600));
        let window = events
            .create_window(wanted)
            .map_err(|cause| Error::new(format!("cannot open a window: {cause}")))?;
        window.request_redraw();
        self.screen = Some(Screen::new(self.gpu, window)?);
        Ok(())
    }

    fn redraw(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let shown = screen.show(|canvas| {
            let now = Instant::now();
            let dt = now - self.last_frame.replace(now).unwrap_or(now);
            (self.frame)(&self.controls.take(dt.min(LONGEST_STEP).as_secs_f32()), canvas);
        })?;
        if shown {
            screen.window.request_redraw();
        } else {
            events.set_control_flow(ControlFlow::wait_duration(REST));
        }
        Ok(())
    }

    fn exit_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<(), Error>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.screen.is_none() {
            let opened = self.open(events);
            self.exit_on_error(events, opened);
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Some(screen)) = (cause, &self.screen) {
            events.set_control_flow(ControlFlow::Wait);
            screen.window.request_redraw();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.logical_key == NamedKey::Escape && event.state.is_pressed() =>
            {
                events.exit();
            }
            WindowEvent::RedrawRequested if !events.exiting() => {
                let drawn = self.redraw(events);
                self.exit_on_error(events, drawn);
            }
            _ => {
                let height = self.screen.as_ref().map_or(1, Screen::height);
                self.controls.handle(&event, height);
            }
        }
    }

    // On Wayland the surface must go before the connection does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }
}
