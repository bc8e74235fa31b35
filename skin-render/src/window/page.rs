//! A canvas in a web page.

use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;
use winit::event_loop::EventLoop;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::Window;

use super::{App, Input};
use crate::{Canvas, Error, Gpu};

/// Draws in the page's `<canvas>` with this id, on WebGPU or else on WebGL2. It returns at once.
///
/// `start` gets the device, and returns what [`run`](crate::run) takes. The page's style sets the
/// canvas's size. If nothing can be drawn, a paragraph with the role `alert` takes the canvas's
/// place, and says why. [`Canvas::read`] and [`record`](crate::record) do not work in a page.
///
/// # Panics
/// If the page has no such canvas.
pub fn run_in_page<F: FnMut(&Input, &mut Canvas) + 'static>(
    canvas_id: &str,
    start: impl FnOnce(&Gpu) -> F + 'static,
) {
    let element = web_sys::window().and_then(|page| page.document()?.get_element_by_id(canvas_id));
    let Some(canvas) = element.and_then(|element| element.dyn_into::<HtmlCanvasElement>().ok())
    else {
        panic!("the page has no canvas with the id `{canvas_id}`");
    };
    wasm_bindgen_futures::spawn_local(async move {
        if let Err(error) = open(&canvas, start).await {
            show(&canvas, &error);
        }
    });
}

async fn open<F: FnMut(&Input, &mut Canvas) + 'static>(
    canvas: &HtmlCanvasElement,
    start: impl FnOnce(&Gpu) -> F,
) -> Result<(), Error> {
    let instance = wgpu::util::new_instance_with_webgpu_detection(Gpu::instance_options()).await;
    let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone()));
    let surface = surface.map_err(|_| Error::no_adapter())?;
    let gpu = Gpu::open(instance, Some(&surface)).await?;

    let events = EventLoop::new().map_err(|_| Error::new("a page can run only one game"))?;
    let window = Window::default_attributes().with_canvas(Some(canvas.clone()));
    let canvas = canvas.clone();
    let fail = Box::new(move |error| show(&canvas, &error));
    events.spawn_app(App::new(&gpu, window, Box::new(start(&gpu)), fail));
    Ok(())
}

fn show(canvas: &HtmlCanvasElement, error: &Error) {
    let replace = || {
        let message = canvas.owner_document()?.create_element("p").ok()?;
        message.set_attribute("role", "alert").ok()?;
        message.set_text_content(Some(&format!("The game cannot run: {error}.")));
        canvas.replace_with_with_node_1(&message).ok()
    };
    replace().unwrap_or_else(|| panic!("{error}"));
}
