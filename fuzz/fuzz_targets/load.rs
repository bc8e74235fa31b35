//! Any bytes are refused as a `.skin` file, or give a model that plays.

#![no_main]

#[path = "../../tests/tests/runtime/exercise.rs"]
mod exercise;

use libfuzzer_sys::fuzz_target;
use skin_runtime::OwnedModel;

fuzz_target!(|bytes: &[u8]| {
    // Without a checksum that agrees, nothing would get past the header.
    let mut words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    if words.len() >= 16 {
        skin_runtime::internal::seal(&mut words);
    }
    let sealed: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    for model in
        [bytes, &sealed].into_iter().filter_map(|file| OwnedModel::from_bytes(file).ok()).take(1)
    {
        exercise::exercise(&model.model());
    }
});
