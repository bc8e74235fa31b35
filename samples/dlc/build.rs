//! The ranger is compiled in. The troll and two more moves are files, as a mod's would be.

use headerify::Config;

fn main() -> Result<(), headerify::Error> {
    Config::new("../assets/hero.dae")
        .clips_from("../assets/idle.dae")
        .clips_from("../assets/blink.gltf")
        .compile()?;
    Config::new("../assets/moves.toml")
        .meshes(false)
        .keep_clips("jab")
        .keep_clips("smash")
        .output("moves.skin")
        .compile()?;
    Config::new("../retarget/assets/troll.glb")
        .clips_from("../assets/hero.toml")
        .keep_clips("walk")
        .output("troll.skin")
        .compile()
}
