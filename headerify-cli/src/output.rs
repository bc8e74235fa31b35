//! Where results go.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::failure::Failure;

/// Writes to standard output. A broken pipe, as from `head`, is not an error.
pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Input(format!("standard output cannot be written: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a file atomically.
pub fn save(file: &Path, bytes: &[u8]) -> Result<(), Failure> {
    uninterrupted(file, || headerify::internal::write(file, bytes))
        .map_err(|error| Failure::Input(format!("{}: cannot be written: {error}", file.display())))
}

/// Defers SIGINT and SIGTERM while `write` runs, so that no temporary file is left behind.
pub fn uninterrupted<T>(file: &Path, write: impl FnOnce() -> T) -> T {
    // A pipe needs no temporary file, and can block for ever.
    if file.exists() && !file.is_file() {
        return write();
    }
    let (is_done, caught) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the file is written all the same.
        let _ = flag::register_conditional_default(signal, Arc::clone(&is_done))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&caught), signal as usize));
    }
    let written = write();
    is_done.store(true, Ordering::SeqCst);
    if let signal @ 1.. = caught.load(Ordering::SeqCst) {
        let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
    }
    written
}

pub fn refuse_to_overwrite_input(
    file: &Path,
    inputs: impl IntoIterator<Item: AsRef<Path>>,
) -> Result<(), Failure> {
    let Ok(real) = file.canonicalize() else { return Ok(()) };
    if inputs
        .into_iter()
        .any(|input| input.as_ref().canonicalize().is_ok_and(|input| input == real))
    {
        let file = file.display();
        return Err(Failure::Arguments(format!("{file} is an input, and would be overwritten")));
    }
    Ok(())
}

/// Whether a file's name ends in `.extension`, in either case.
pub fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// An `f32` for JSON, in its shortest form: widening 0.1 would print 0.10000000149011612.
pub fn number(value: f32) -> serde_json::Value {
    (value + 0.0).to_string().parse::<f64>().ok().into()
}
