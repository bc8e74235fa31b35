//! The loop that draws a window.

use std::time::Duration;

use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::NamedKey;
use winit::window::{WindowAttributes, WindowId};

use super::Input;
use super::controls::Controls;
use super::screen::Screen;
use crate::{Canvas, Error, Gpu};

const MAX_DT: Duration = Duration::from_millis(250);
/// How long to wait before drawing a hidden window again.
const RETRY_DELAY: Duration = Duration::from_millis(50);
/// A page cannot be closed, and would only freeze.
const ESCAPE_CLOSES: bool = cfg!(not(target_arch = "wasm32"));

type Draw<'a> = Box<dyn FnMut(&Input, &mut Canvas) + 'a>;
type Fail<'a> = Box<dyn FnMut(Error) + 'a>;

pub struct App<'a> {
    gpu: Gpu,
    window: WindowAttributes,
    frame: Draw<'a>,
    /// Takes the error that ends the loop.
    fail: Fail<'a>,
    screen: Option<Screen>,
    controls: Controls,
    last_frame: Option<Instant>,
}

impl<'a> App<'a> {
    pub fn new(gpu: &Gpu, window: WindowAttributes, frame: Draw<'a>, fail: Fail<'a>) -> Self {
        let (gpu, controls) = (gpu.clone(), Controls::default());
        Self { gpu, window, frame, fail, screen: None, controls, last_frame: None }
    }

    fn open(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        let window = events
            .create_window(self.window.clone())
            .map_err(|cause| Error::new(format!("cannot open a window: {cause}")))?;
        window.request_redraw();
        self.screen = Some(Screen::new(&self.gpu, window)?);
        Ok(())
    }

    fn redraw(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let shown = screen.show(|canvas| {
            let now = Instant::now();
            let dt = now - self.last_frame.replace(now).unwrap_or(now);
            (self.frame)(&self.controls.take(dt.min(MAX_DT).as_secs_f32()), canvas);
        })?;
        if shown {
            screen.window.request_redraw();
        } else {
            events.set_control_flow(ControlFlow::wait_duration(RETRY_DELAY));
        }
        Ok(())
    }

    fn exit_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<(), Error>) {
        if let Err(error) = outcome {
            (self.fail)(error);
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
                if ESCAPE_CLOSES
                    && event.logical_key == NamedKey::Escape
                    && event.state.is_pressed() =>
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
