//! A sampler's extrapolation: what its curve does outside its keys.

use crate::read::collada::element::Element;
use crate::read::common::{Behaviour, Extrapolation};

/// From Collada 1.5's attributes, or what Maya's exporters write for the same in 1.4.
pub fn read(sampler: Element, sources: [Element; 2]) -> Extrapolation {
    let read = |attribute, tag| {
        let word = sampler.attribute(attribute).map(Into::into);
        match word.or_else(|| maya_infinity(sampler, sources, tag)).unwrap_or_default().trim() {
            "GRADIENT" | "LINEAR" => Behaviour::Gradient,
            "CYCLE" => Behaviour::Cycle,
            "CYCLE_RELATIVE" => Behaviour::CycleRelative,
            "OSCILLATE" => Behaviour::Oscillate,
            _ => Behaviour::Hold,
        }
    };
    Extrapolation {
        before: read("pre_behavior", "pre_infinity"),
        after: read("post_behavior", "post_infinity"),
        cycles_before: None,
        cycles_after: None,
    }
}

/// ColladaMaya puts `<pre_infinity>` and `<post_infinity>` in a technique of a source, and
/// OpenCOLLADA in the `<extra>` that ends the animation.
fn maya_infinity<'a>(
    sampler: Element<'a>,
    sources: [Element<'a>; 2],
    tag: &'static str,
) -> Option<std::borrow::Cow<'a, str>> {
    let extra = sampler.parent()?.elements().next_back().filter(|last| last.tag() == "extra");
    let mut techniques =
        sources.into_iter().chain(extra).flat_map(|owner| owner.children("technique"));
    techniques.find_map(|technique| technique.child(tag)).map(Element::text)
}
