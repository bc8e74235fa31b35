//! Writes `$OUT_DIR/hero.rs` and `moves.rs`, again whenever a manifest or a file that it names changes.

fn main() -> Result<(), headerify::Error> {
    headerify::Config::new("../../samples/assets/hero.toml").compile()?;
    headerify::Config::new("../../samples/assets/moves.toml").keep_clips("get_up").compile()
}
