//! The two ways in which exporters escape an id.

use std::borrow::Cow;

use crate::read::common::unescape;

/// Undoes a URL's percent escapes, and then [`unescape_name`]'s.
pub fn unescape_id(id: &str) -> String {
    unescape_name(&unescape(id)).into_owned()
}

/// .NET's XML writer spells a character that an id may not hold as `_x005E_`, and leaves it as it
/// is in lists of names and in targets.
pub fn unescape_name(name: &str) -> Cow<'_, str> {
    if !name.contains("_x") {
        return name.into();
    }
    let (mut plain, mut rest) = (String::new(), name);
    while let Some((before, after)) = rest.split_once("_x") {
        let digits = after.get(..5).and_then(|code| code.strip_suffix('_'));
        let escaped =
            digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?));
        plain.push_str(before);
        match escaped {
            Some(character) => plain.push(character),
            None => plain.push_str("_x"),
        }
        rest = &after[if escaped.is_some() { 5 } else { 0 }..];
    }
    (plain + rest).into()
}

/// A name as it is, and then without its escapes if it has any.
pub fn spellings(name: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let plain = Some(unescape_name(name)).filter(|plain| plain != name);
    [name.into()].into_iter().chain(plain)
}
