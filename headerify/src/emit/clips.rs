//! Clips, and the names of their events.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::bulk::Bulk;
use super::names::{constants, in_docs};
use super::{float, floats, module};
use crate::bake::PackedClip;

pub fn items<'a>(clips: &'a [PackedClip], names: &[Ident], bulk: &mut Bulk<'a>) -> TokenStream {
    let moments = clips.iter().flat_map(|clip| &clip.events).map(|(_, name)| &**name);
    let spans = clips.iter().flat_map(|clip| &clip.spans).map(|span| &*span.name);
    let mut events: Vec<&str> = moments.chain(spans).collect();
    events.sort_unstable();
    events.dedup();
    let event_names = constants(events.iter().copied());
    let event = |name: &str| &event_names[events.partition_point(|event| *event < name)];

    let statics = clips.iter().zip(names).enumerate().map(|(index, (clip, ident))| {
        let PackedClip { name, looping, additive, .. } = clip;
        let docs = format!(" The clip {}, of {:.3} s.", in_docs(name), clip.duration);
        let (duration, min, max) =
            (float(clip.duration), floats(&clip.bounds.min), floats(&clip.bounds.max));
        let moments = clip.events.iter().map(|(time, name)| {
            let (time, name) = (float(*time), event(name));
            quote!((#time, super::events::#name))
        });
        let spans = clip.spans.iter().map(|span| {
            let (begin, end, name) = (float(span.begin), float(span.end), event(&span.name));
            quote!(v2::span(#begin, #end, super::events::#name))
        });
        let words = bulk.words(&format!("CLIP_{index}"), &clip.tracks.words);
        let layout = if clip.tracks.windowed { quote!(Windows) } else { quote!(Keys) };
        quote! {
            #[doc = #docs]
            pub static #ident: ::skin_runtime::Clip<'static> = v2::Clip {
                name: #name,
                skeleton: super::SKELETON_ID,
                duration: #duration,
                looping: #looping,
                additive: #additive,
                bounds: [#min, #max],
                events: &[#(#moments),*],
                spans: &[#(#spans),*],
                tracks: v2::Tracks::#layout(#words),
            }
            .build();
        }
    });
    let mut items = module(
        "clips",
        "Every clip. One that a game does not name stays out of its binary.",
        statics,
    );

    let constants = events.iter().zip(&event_names).map(|(name, ident)| {
        let docs = format!(" The event {}.", in_docs(name));
        quote!(#[doc = #docs] pub const #ident: ::skin_runtime::Event<'static> = v1::event(#name);)
    });
    items.extend(module("events", "Every event and span of the clips.", constants));
    items
}
