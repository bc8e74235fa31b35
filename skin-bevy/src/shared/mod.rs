//! Values that keep alive the loaded model which they borrow from.
//!
//! Safe Rust cannot store a borrow beside its owner, and the only other way to give an animator a loaded clip is
//! never to free it. So inside this crate such a borrow is called `'static`. Whatever stores one stores its
//! [`Owner`] too, and nothing public lends one for longer than a borrow of what holds it.

mod blend;
mod clip;

use std::fmt;
use std::sync::Arc;

use bevy::asset::AssetPath;
use skin_runtime::internal::OwnedMask;
use skin_runtime::{BlendSpace, Clip, Locomotion, Mask, Model, OwnedModel, Playhead, Source};

/// One of the runtime's values, compiled in or loaded. It keeps a loaded model's data alive, and is cheap to clone.
#[derive(Clone)]
pub struct Shared<T> {
    pub(crate) value: T,
    /// `None` for what is compiled in.
    pub(crate) owner: Option<Arc<Owner>>,
}

/// A clip. A `&'static Clip` converts to it.
pub type SharedClip = Shared<&'static Clip<'static>>;
/// A clip with a time, a speed, and whether it loops.
pub type SharedPlayhead = Shared<Playhead<'static>>;
/// A [`Locomotion`] of any clips.
pub type SharedLocomotion = Shared<Locomotion<'static>>;
/// A [`BlendSpace`] of any clips.
pub type SharedBlendSpace = Shared<BlendSpace<'static>>;
/// What a layer plays. Every clip, playhead and blend converts to it, shared or compiled in.
pub type SharedSource = Shared<Source<'static>>;
/// A mask. A `Mask<'static>` converts to it.
pub type SharedMask = Shared<Mask<'static>>;
pub type SharedClips = Shared<&'static [&'static Clip<'static>]>;
pub type SharedModel = Shared<Model<'static>>;

/// It is never changed, so what it lends stays where it is.
pub enum Owner {
    Model { model: OwnedModel, path: Option<AssetPath<'static>> },
    Line { gaits: Vec<(f32, &'static Clip<'static>)>, clips: Vec<SharedClip> },
    Plane { gaits: Vec<([f32; 2], &'static Clip<'static>)>, clips: Vec<SharedClip> },
    Mask(OwnedMask),
    List { list: Vec<&'static Clip<'static>>, clips: Vec<SharedClip> },
}

impl<T> Shared<T> {
    /// What `lend` returns may borrow from the owner.
    fn new(owner: Owner, lend: fn(&'static Owner) -> T) -> Self {
        let owner = Arc::new(owner);
        // SAFETY: the result holds the `Arc`, and the module's rule keeps it wherever the borrow goes.
        #[allow(unsafe_code)]
        let borrowed = unsafe { &*Arc::as_ptr(&owner) };
        Self { value: lend(borrowed), owner: Some(owner) }
    }

    /// Something that borrows no more than this does.
    pub(crate) fn with<U>(&self, value: U) -> Shared<U> {
        Shared { value, owner: self.owner.clone() }
    }

    /// The asset that it was loaded from.
    pub(crate) fn path(&self) -> Option<&AssetPath<'static>> {
        match self.owner.as_deref()? {
            Owner::Model { path, .. } => path.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn has_owner_of<U>(&self, other: &Shared<U>) -> bool {
        self.owner.as_ref().map(Arc::as_ptr) == other.owner.as_ref().map(Arc::as_ptr)
    }
}

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self { value, owner: None }
    }
}

impl<T: fmt::Debug + 'static> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl SharedModel {
    pub(crate) fn own(model: OwnedModel, path: Option<AssetPath<'static>>) -> Self {
        Self::new(Owner::Model { model, path }, |owner| match owner {
            Owner::Model { model, .. } => model.model(),
            _ => unreachable!(),
        })
    }

    pub(crate) fn clips(&self) -> impl ExactSizeIterator<Item = SharedClip> {
        self.value.clips().iter().map(|&clip| self.with(clip))
    }

    pub(crate) fn clip(&self, name: &str) -> Option<SharedClip> {
        Some(self.with(self.value.clip(name)?))
    }
}

impl SharedMask {
    pub(crate) fn own(mask: OwnedMask) -> Self {
        Self::new(Owner::Mask(mask), |owner| match owner {
            Owner::Mask(mask) => mask.mask(),
            _ => unreachable!(),
        })
    }

    /// Copies a mask whose joints or weights were found while the game runs.
    #[must_use]
    pub fn copy(mask: &Mask<'_>) -> Self {
        Self::own(OwnedMask::from_words(&OwnedMask::words(mask)).expect("it reads its own words"))
    }

    /// Lends the runtime's mask.
    #[must_use]
    pub const fn get(&self) -> Mask<'_> {
        self.value
    }
}

impl SharedClips {
    pub(crate) const NONE: Self = Self { value: &[], owner: None };

    pub(crate) fn own(clips: Vec<SharedClip>) -> Self {
        Self::new(
            Owner::List { list: clips.iter().map(|clip| clip.value).collect(), clips },
            |owner| match owner {
                Owner::List { list, .. } => list,
                _ => unreachable!(),
            },
        )
    }

    pub(crate) fn clips(&self) -> &[SharedClip] {
        if let Some(Owner::List { clips, .. }) = self.owner.as_deref() { clips } else { &[] }
    }
}

impl SharedSource {
    /// One of its clips, with that clip's own owner.
    pub(crate) fn find(&self, clip: &Clip<'_>) -> Option<SharedClip> {
        match (self.owner.as_deref(), self.value) {
            (Some(Owner::Line { clips, .. } | Owner::Plane { clips, .. }), _) => {
                clips.iter().find(|own| std::ptr::addr_eq(own.value, clip)).cloned()
            }
            (_, Source::Clip(playhead)) if std::ptr::addr_eq(playhead.clip(), clip) => {
                Some(self.with(playhead.clip()))
            }
            _ => None,
        }
    }
}

macro_rules! sources {
    ($($type:ty),*) => {$(
        impl From<$type> for SharedSource {
            fn from(value: $type) -> Self {
                Self { value: value.into(), owner: None }
            }
        }

        impl From<Shared<$type>> for SharedSource {
            fn from(Shared { value, owner }: Shared<$type>) -> Self {
                Self { value: value.into(), owner }
            }
        }

        impl From<&Shared<$type>> for SharedSource {
            fn from(shared: &Shared<$type>) -> Self {
                shared.with(shared.value.into())
            }
        }
    )*};
}
sources!(&'static Clip<'static>, Playhead<'static>, Locomotion<'static>, BlendSpace<'static>);
