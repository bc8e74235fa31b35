//! Makes a module of each example in the manual's GPU pages that is a function, so that a test can call it.

use std::path::Path;
use std::{env, fs};

fn main() {
    let mut source = String::new();
    for page in ["gpu", "crowds"] {
        let file = format!("../docs/{page}.md");
        println!("cargo::rerun-if-changed={file}");
        let text = fs::read_to_string(&file).expect("the manual is in the checkout");
        for example in text.split("```rust\n").skip(1).filter_map(|rest| rest.split("```").next()) {
            if let Some((name, _)) =
                example.split_once("\nfn ").and_then(|(_, rest)| rest.split_once('('))
            {
                source += &format!(
                    "mod {name} {{\n{}}}\npub use {name}::{name};\n",
                    example.replacen("\nfn ", "\npub fn ", 1)
                );
            }
        }
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("manual.rs"), source)
        .expect("OUT_DIR is writable");
}
