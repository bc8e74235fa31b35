//! Writes `$OUT_DIR/hero.rs`, again whenever the manifest or a file that it names changes.

fn main() -> Result<(), headerify::Error> {
    headerify::Config::new("../../samples/assets/hero.toml").compile()
}
