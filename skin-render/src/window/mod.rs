//! A window, and the loop that draws it.

mod app;
mod controls;
mod failures;
mod input;
#[cfg(target_arch = "wasm32")]
mod page;
mod screen;

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;
use winit::window::Window;

use crate::{Canvas, Error, Gpu};
use app::App;
pub use input::{Input, Key};
#[cfg(target_arch = "wasm32")]
pub use page::run_in_page;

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
    let window = Window::default_attributes()
        .with_title(title)
        .with_inner_size(winit::dpi::LogicalSize::new(960, 600));
    let mut outcome = Ok(());
    let mut app =
        App::new(gpu, window, Box::new(&mut frame), Box::new(|error| outcome = Err(error)));
    let ended = events.run_app(&mut app);
    drop(app);
    outcome.and(ended.map_err(|cause| Error::new(format!("the display failed: {cause}"))))
}
