//! A game's `build.rs`, for tests and benchmarks to run without cargo: `build_script MODEL [CLIP_FILE...]`.

use headerify::{Config, Error};

fn main() -> Result<(), Error> {
    let mut files = std::env::args_os().skip(1);
    let model = Config::new(files.next().expect("the first argument is the model"));
    files.fold(model, Config::clips_from).output("model.rs").compile()
}
