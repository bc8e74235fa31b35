//! Converts the character into `$OUT_DIR/hero.rs`. Any model will do, with `.clips_from` for each clip file.

fn main() -> Result<(), headerify::Error> {
    headerify::Config::new("../assets/hero.glb").clips_from("../assets/run.dae").compile()
}
