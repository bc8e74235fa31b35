//! Writes a module for each model to `$OUT_DIR`, again whenever one of their files changes.

use headerify::Config;

fn main() -> Result<(), headerify::Error> {
    Config::new("../assets/hero.toml").compile()?;
    Config::new("../assets/moves.toml").compile()?;
    Config::new("../assets/drone.gltf").compile()?;
    Config::new("../assets/scarf.dae").compile()
}
