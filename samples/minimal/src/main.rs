//! A character plays its last clip, and the next on any key. `game.rs` animates and draws it.

mod game;
mod material;

mod character {
    // The file is named after the model in `build.rs`.
    include!(concat!(env!("OUT_DIR"), "/hero.rs"));
}

use std::error::Error;
use std::sync::Arc;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use game::Game;

fn main() -> Result<(), Box<dyn Error>> {
    Ok(EventLoop::new()?.run_app(&mut App(None))?)
}

struct App(Option<Screen>);

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0 = Some(pollster::block_on(Screen::open(events)).expect("cannot open a window"));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.0 else { return };
        match event {
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                screen.game.next_clip()
            }
            WindowEvent::Resized(_) => screen.configure(),
            WindowEvent::RedrawRequested => screen.redraw(),
            WindowEvent::CloseRequested => {
                self.0 = None;
                events.exit();
            }
            _ => {}
        }
    }
}

struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    game: Game,
}

impl Screen {
    async fn open(events: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let title = Window::default_attributes().with_title("Press any key for the next clip");
        let window = Arc::new(events.create_window(title)?);
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = instance.create_surface(window.clone())?;
        let wanted = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = instance.request_adapter(&wanted).await?;
        let wanted =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = adapter.request_device(&wanted).await?;
        let mut config =
            surface.get_default_config(&adapter, 1, 1).ok_or("the surface has no format")?;
        config.format = config.format.add_srgb_suffix();
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let game = Game::new(&device, &queue, config.format);
        let mut screen = Self { window, surface, config, device, queue, game };
        screen.configure();
        Ok(screen)
    }

    fn configure(&mut self) {
        let size = self.window.inner_size();
        (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
        self.surface.configure(&self.device, &self.config);
    }

    fn redraw(&mut self) {
        use wgpu::CurrentSurfaceTexture::{Outdated, Suboptimal, Success};
        match self.surface.get_current_texture() {
            Success(frame) | Suboptimal(frame) => {
                self.game.update();
                self.game.draw(&self.device, &self.queue, &frame.texture);
                self.queue.present(frame);
            }
            Outdated => self.configure(),
            _ => {}
        }
        self.window.request_redraw();
    }
}
