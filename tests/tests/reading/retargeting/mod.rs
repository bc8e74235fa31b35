//! Clips on rigs that they were not made for. The motion is mostly the sample character's.

mod bvh;
mod feet;
mod limbs;
mod manifests;
mod map;
mod mirroring;
mod outfits;
mod person;
mod playing;
mod run_time;
mod schemes;
