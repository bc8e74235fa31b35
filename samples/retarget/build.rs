//! The ranger owns the clips. The troll gets its own copies now, and the strider none at all.

use headerify::Config;

const RANGER: &str = "../assets/hero.toml";

fn main() -> Result<(), headerify::Error> {
    Config::new(RANGER).emit_humanoid(true).compile()?;
    Config::new("assets/troll.glb").clips_from(RANGER).compile()?;
    Config::new("assets/strider.glb").emit_humanoid(true).compile()
}
