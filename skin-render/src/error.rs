//! What can go wrong, and what to do about it.

use std::fmt;
use std::path::Path;

/// Why there is no picture. `Debug` prints the same readable message as `Display`, since `main`
/// prints that one.
pub struct Error {
    message: String,
    no_display: bool,
}

impl Error {
    /// Whether no window could open because there is no display. Drawing off screen still works.
    #[must_use]
    pub const fn is_no_display(&self) -> bool {
        self.no_display
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), no_display: false }
    }

    pub(crate) fn no_display() -> Self {
        let message = "there is no display to open a window on; \
                       run this from a desktop, or set DISPLAY or WAYLAND_DISPLAY";
        Self { message: message.into(), no_display: true }
    }

    pub(crate) fn no_adapter() -> Self {
        let advice = if cfg!(target_arch = "wasm32") {
            "this browser offers neither WebGPU nor WebGL2. Update it, or turn on its hardware \
             acceleration"
        } else if cfg!(target_os = "linux") {
            "install your GPU's Vulkan driver, or Mesa's software one \
             (Debian and Ubuntu: apt install mesa-vulkan-drivers)"
        } else {
            "install or update your GPU's driver"
        };
        Self::new(format!("no graphics adapter was found; {advice}"))
    }

    pub(crate) fn cannot_write(path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format!("{}: cannot be written: {cause}", path.display()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
