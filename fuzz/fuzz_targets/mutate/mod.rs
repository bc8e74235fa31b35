//! Changes that leave a file well formed. Most of libFuzzer's own stop at the parser.

mod gltf;
mod xml;

const NUMBERS: &[&str] = &[
    "",
    "0",
    "1",
    "-1",
    "2",
    "3",
    "4",
    "16",
    "0.5",
    "90",
    "180",
    "-360",
    "3600",
    "65536",
    "4294967295",
    "1e-7",
    "1e-20",
    "1e-40",
    "1e-320",
    "1e7",
    "-1e14",
    "1e15",
    "1e38",
    "1e300",
    "NaN",
    "INF",
];

pub struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % end.max(1)
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).cloned()
    }
}

pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let (bytes, random) = (&data[..size], &mut Random(seed.into()));
    let changed = gltf::change(bytes, random).or_else(|| {
        let text = str::from_utf8(bytes).ok()?;
        xml::change(text, random).or_else(|| change_number(text, random)).map(String::into_bytes)
    });
    match changed.filter(|bytes| bytes.len() <= max_size) {
        Some(bytes) => {
            data[..bytes.len()].copy_from_slice(&bytes);
            bytes.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

/// For any other text, such as ASCII FBX. `None` leaves the turn to libFuzzer.
fn change_number(text: &str, random: &mut Random) -> Option<String> {
    let words = text.split([' ', ',', '\t', '\n']).filter(|word| word.parse::<f64>().is_ok());
    let word = random.pick(&words.collect::<Vec<_>>()).filter(|_| random.below(4) > 0)?;
    let start = word.as_ptr().addr() - text.as_ptr().addr();
    Some([&text[..start], random.pick(NUMBERS)?, &text[start + word.len()..]].concat())
}
