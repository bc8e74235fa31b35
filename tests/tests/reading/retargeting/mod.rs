//! Clips on rigs that they were not made for. The motion is mostly the sample character's.

mod binding;
mod bvh;
mod contact;
mod defaults;
mod feet;
mod figures;
mod limbs;
mod manifests;
mod map;
mod mirroring;
mod outfits;
mod person;
mod playing;
mod puppet;
mod random_rigs;
mod run_time;
mod schemes;
