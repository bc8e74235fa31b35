//! Tests and benchmarks that cross crates are in `tests/` and `benches/`. This library only holds the manual's pages, so that their
//! code is compiled and run as doctests.
#![cfg(doctest)]

#[doc = include_str!("../../docs/gpu.md")]
mod gpu {}

#[doc = include_str!("../../docs/crowds.md")]
mod crowds {}

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/guide.md")]
mod guide {}

#[doc = include_str!("../../docs/generated-code.md")]
mod generated_code {}

#[doc = include_str!("../../docs/materials.md")]
mod materials {}

#[doc = include_str!("../../docs/looks.md")]
mod looks {}

#[doc = include_str!("../../docs/animation.md")]
mod animation {}

#[doc = include_str!("../../docs/ik.md")]
mod ik {}

#[doc = include_str!("../../docs/saving.md")]
mod saving {}

#[doc = include_str!("../../docs/reloading.md")]
mod reloading {}

#[doc = include_str!("../../docs/characters.md")]
mod characters {}

#[doc = include_str!("../../docs/retargeting.md")]
mod retargeting {}

/// The last release's pages, which `scripts/promises` takes from git.
#[cfg(released_manual)]
mod released {
    include!(concat!(env!("RELEASED_MANUAL"), "/pages.rs"));
}
