//! Between Bevy's vectors and transforms and the runtime's plain ones.

use bevy::math::Affine3A;
use bevy::prelude::*;
use skin_runtime::{BoneMatrix, Ray, RootMotion};

/// Turns one of the runtime's values into Bevy's.
pub trait ToBevy {
    /// Bevy's type for it.
    type Output;
    /// Converts it.
    fn to_bevy(self) -> Self::Output;
}

/// Turns one of Bevy's values into the runtime's.
pub trait ToSkin {
    /// The runtime's type for it.
    type Output;
    /// Converts it.
    fn to_skin(self) -> Self::Output;
}

macro_rules! convert {
    ($trait:ident::$method:ident { $(|$value:ident: $from:ty| -> $to:ty $body:block)* }) => {$(
        impl $trait for $from {
            type Output = $to;

            #[inline]
            fn $method(self) -> $to {
                let $value = self;
                $body
            }
        }
    )*};
}

convert!(ToBevy::to_bevy {
    |vector: [f32; 3]| -> Vec3 { vector.into() }
    |rotation: [f32; 4]| -> Quat { Quat::from_array(rotation) }
    |transform: skin_runtime::Transform| -> Transform {
        let skin_runtime::Transform { translation, rotation, scale } = transform;
        Transform { translation: translation.into(), rotation: rotation.to_bevy(), scale: scale.into() }
    }
    |matrix: BoneMatrix| -> Affine3A { Affine3A::from_mat4(Mat4::from_cols_array_2d(&matrix.to_cols())) }
    |motion: RootMotion| -> Transform {
        Transform::from_translation(motion.translation().into()).with_rotation(motion.rotation().to_bevy())
    }
});

convert!(ToSkin::to_skin {
    |vector: Vec3| -> [f32; 3] { vector.into() }
    |rotation: Quat| -> [f32; 4] { rotation.into() }
    |transform: Transform| -> skin_runtime::Transform {
        let Transform { translation, rotation, scale } = transform;
        skin_runtime::Transform { translation: translation.into(), rotation: rotation.into(), scale: scale.into() }
    }
    |transform: GlobalTransform| -> BoneMatrix { BoneMatrix::from_cols(transform.to_matrix().to_cols_array_2d()) }
    |ray: Ray3d| -> Ray { Ray { origin: ray.origin.into(), direction: ray.direction.to_array() } }
});
