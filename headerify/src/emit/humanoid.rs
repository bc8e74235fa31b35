//! The humanoid map, for retargeting at run time.

use proc_macro2::TokenStream;
use quote::quote;

use super::bulk::Bulk;

pub fn item<'a>(words: &'a [u32], bulk: &mut Bulk<'a>) -> TokenStream {
    let words = bulk.words("HUMANOID", words);
    quote! {
        /// Which joints are the hips, the spine and the limbs, for a `skin_runtime::Retargeter`.
        pub static HUMANOID: ::skin_runtime::Humanoid<'static> =
            ::skin_runtime::v2::humanoid::build(SKELETON_ID, #words);
    }
}
