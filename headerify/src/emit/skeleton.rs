//! The skeleton, and the names of its joints, morphs and masks.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::bulk::{Bulk, print_item};
use super::names::{constants, in_docs};
use super::{float, int, module};
use crate::bake::PackedSkeleton;
use crate::plan::MaskPlan;

pub fn items<'a>(
    skeleton: &'a PackedSkeleton,
    masks: &[MaskPlan],
    bulk: &mut Bulk<'a>,
) -> TokenStream {
    let (id, up) = (int(skeleton.id), int(skeleton.up));
    let (joint_count, bone_count, morph_count) =
        (int(skeleton.joints.len()), int(skeleton.bone_count()), int(skeleton.morphs.len()));
    let joint_lines = skeleton.joints.iter().enumerate().map(|(index, joint)| {
        let (index, name, parent, end) =
            (int(index), &joint.name, int(joint.parent), int(joint.end));
        quote!(v1::joint_def(#index, #name, #parent, #end))
    });
    let morph_lines = skeleton.morphs.iter().map(|morph| {
        let (name, id, weight) = (&morph.name, int(morph.id), float(morph.default_weight));
        quote!(v1::morph_def(#name, #id, #weight))
    });
    let rest = bulk.words("REST_POSE", &skeleton.rest);
    let inverse_binds = bulk.words("INVERSE_BINDS", &skeleton.inverse_binds);
    let extra_bones = bulk.words("EXTRA_BONES", &skeleton.extra_bones);
    let boxes = bulk.words("BONE_BOXES", &skeleton.boxes);

    let joint_names = constants(skeleton.joints.iter().map(|joint| &*joint.name));
    let (joints, morphs, masks) =
        (joints(skeleton, &joint_names, bulk), morphs(skeleton), named_masks(masks, &joint_names));
    quote! {
        /// How many joints the skeleton has.
        pub const JOINT_COUNT: usize = #joint_count;
        /// How many bone matrices a pose gives.
        pub const BONE_COUNT: usize = #bone_count;
        /// A pose of this skeleton, on the stack.
        pub type Pose = v1::Pose<{ v1::groups(JOINT_COUNT) }, #morph_count>;

        /// The pose that the model has with no clip playing.
        #[must_use]
        pub fn rest_pose() -> Pose {
            v1::rest_pose(&SKELETON)
        }

        const SKELETON_ID: u32 = #id;

        /// The joints in depth-first order: index, name, parent (a root is its own), end of subtree.
        pub static SKELETON: ::skin_runtime::Skeleton<'static> = v1::Skeleton {
            id: SKELETON_ID,
            up: #up,
            joints: &[#(#joint_lines),*],
            morphs: &[#(#morph_lines),*],
            rest: #rest,
            inverse_binds: #inverse_binds,
            extra_bones: #extra_bones,
            boxes: #boxes,
        }
        .build();

        #joints #morphs #masks
    }
}

fn joints(skeleton: &PackedSkeleton, names: &[Ident], bulk: &mut Bulk<'_>) -> TokenStream {
    let items = skeleton.joints.iter().zip(names).enumerate().map(|(index, (joint, name))| {
        let (docs, index, end) =
            (format!(" The joint {}.", in_docs(&joint.name)), int(index), int(joint.end));
        print_item(
            &quote!(#[doc = #docs] pub const #name: ::skin_runtime::Joint = v1::joint(super::SKELETON_ID, #index, #end);),
        )
    });
    let items = bulk.list(items.collect());
    module("joints", "Every joint.", items)
}

fn morphs(skeleton: &PackedSkeleton) -> TokenStream {
    let names = constants(skeleton.morphs.iter().map(|morph| &*morph.name));
    let items = skeleton.morphs.iter().zip(names).enumerate().map(|(index, (morph, name))| {
        let (docs, id, index) =
            (format!(" The morph target {}.", in_docs(&morph.name)), int(morph.id), int(index));
        quote!(#[doc = #docs] pub const #name: ::skin_runtime::Morph = v1::morph(#id, #index);)
    });
    module("morphs", "Every morph target.", items)
}

fn named_masks(masks: &[MaskPlan], joints: &[Ident]) -> TokenStream {
    let list = |indices: &[usize]| {
        let names = indices.iter().map(|&joint| &joints[joint]);
        quote!(&[#(super::joints::#names),*])
    };
    let items =
        masks.iter().zip(constants(masks.iter().map(|mask| &*mask.name))).map(|(mask, name)| {
            let (roots, except) = (list(&mask.roots), list(&mask.except));
            let mut value = if mask.roots.is_empty() {
                quote!(::skin_runtime::Mask::ALL)
            } else {
                quote!(::skin_runtime::Mask::subtrees(#roots))
            };
            if !mask.except.is_empty() {
                value.extend(quote!(.except(#except)));
            }
            // `Mask::except` may be called once, and that call is left to the game.
            if !mask.weights.is_empty() || !mask.except.is_empty() {
                let (names, weights): (Vec<_>, Vec<_>) = mask
                    .weights
                    .iter()
                    .map(|&(joint, weight)| (&joints[joint], float(weight)))
                    .unzip();
                value.extend(quote!(.to_weights::<{ super::JOINT_COUNT }>()));
                if !names.is_empty() {
                    value = quote! {
                        let mut weights = #value;
                        #(weights[super::joints::#names.index()] = #weights;)*
                        weights
                    };
                }
                value = quote!(::skin_runtime::Mask::weights(&const { #value }));
            }
            let docs = format!(" The mask {}.", in_docs(&mask.name));
            quote!(#[doc = #docs] pub const #name: ::skin_runtime::Mask<'static> = #value;)
        });
    module("masks", "The manifest's masks.", items)
}
