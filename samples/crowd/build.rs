//! Converts the character into `$OUT_DIR/hero.rs`.

fn main() -> Result<(), headerify::Error> {
    headerify::Config::new("../assets/hero.toml").levels(true).compile()
}
