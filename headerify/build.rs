//! Tells the converter two things about its own build.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // A checkout can change while its version does not, and a cache must not outlive that.
    let mut hasher = DefaultHasher::new();
    hash_folder(Path::new("src"), &mut hasher)?;
    println!("cargo::rustc-env=HEADERIFY_SOURCE_HASH={:x}", hasher.finish());
    println!("cargo::rerun-if-changed=src");

    let level = env::var("OPT_LEVEL").unwrap_or_default();
    println!("cargo::rustc-env=HEADERIFY_OPT_LEVEL={level}");
    Ok(())
}

fn hash_folder(folder: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for path in entries.iter().map(fs::DirEntry::path) {
        if path.is_dir() {
            hash_folder(&path, hasher)?;
        } else {
            fs::read(path)?.hash(hasher);
        }
    }
    Ok(())
}
