//! Makes identifiers and doc text out of any name that a file can hold.

use std::collections::{HashMap, HashSet};

use heck::ToShoutySnakeCase;

/// The most characters of a name that an identifier or a doc comment keeps.
const MAX_NAME_CHARS: usize = 64;

/// Accented Latin letters, each group after the ASCII letters that replace it.
const LATIN: &str = "a:àáâãäåāăą ae:æ c:çćĉċč d:ďđð e:èéêëēĕėęě g:ĝğġģ h:ĥħ i:ìíîïĩīĭįı j:ĵ k:ķ l:ĺļľŀł \
                     n:ñńņň o:òóôõöøōŏő oe:œ r:ŕŗř s:śŝşšș ss:ß t:ţťŧț th:þ u:ùúûüũūŭůűų w:ŵ y:ýÿŷ z:źżž";

/// The words that no module can be called, in any edition.
const KEYWORDS: &str = "_ Self abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static \
    struct super trait true try type typeof unsafe unsized use virtual where while yield";

/// Whether `name` can name a module.
pub fn is_identifier(name: &str) -> bool {
    let (word, is_raw) = name.strip_prefix("r#").map_or((name, false), |word| (word, true));
    let reserved = if is_raw { "_ Self crate self super" } else { KEYWORDS };
    word.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first))
        && word.chars().all(unicode_ident::is_xid_continue)
        && !reserved.split(' ').any(|keyword| keyword == word)
}

/// A constant's name for each of `names`, all different.
///
/// A name keeps its identifier when others come and go, unless it clashes: then the first has the
/// plain one, and the rest count up from `_2`.
pub fn constants<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let plain: Vec<String> = names.into_iter().map(constant).collect();
    let mut taken: HashSet<String> = plain.iter().cloned().collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let unique = plain.iter().map(|name| {
        let count = counts.entry(name).or_default();
        *count += 1;
        let mut ident = name.clone();
        while *count > 1 && !taken.insert(ident.clone()) {
            ident = format!("{name}_{count}");
            *count += usize::from(taken.contains(&ident));
        }
        ident
    });
    unique.collect()
}

/// Only ASCII, because rustc's lints on other scripts cannot be allowed from inside a module.
fn constant(name: &str) -> String {
    let ascii: String = crate::scene::prefix::without_mixamo_prefix(name)
        .chars()
        .take(MAX_NAME_CHARS)
        .map(ascii)
        .collect();
    match ascii.to_shouty_snake_case() {
        words if words.is_empty() => "UNNAMED".to_owned(),
        words if words.starts_with(|c: char| c.is_ascii_digit()) => format!("_{words}"),
        words => words,
    }
}

fn ascii(c: char) -> String {
    if c.is_ascii() {
        return c.to_string();
    }
    let lower = c.to_lowercase().next().unwrap_or(c);
    let mut groups = LATIN.split(' ').filter_map(|group| group.split_once(':'));
    match groups.find(|(_, marked)| marked.contains(lower)) {
        Some((plain, _)) if c.is_uppercase() => plain.to_uppercase(),
        Some((plain, _)) => plain.to_owned(),
        // A combining mark, as macOS writes accents.
        None if ('\u{300}'..='\u{36f}').contains(&c) => String::new(),
        None if c.is_alphanumeric() => format!("_u{:x}_", u32::from(c)),
        None => "_".to_owned(),
    }
}

/// A name as inline code in a doc comment, with anything that could end the comment or start a
/// link, tag or doctest replaced.
pub fn in_docs(name: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || " _-.:|()".contains(c) { c } else { '?' };
    format!(
        "`{}`",
        if name.is_empty() {
            "?".to_owned()
        } else {
            name.chars().take(MAX_NAME_CHARS).map(safe).collect()
        }
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named<const N: usize>(names: [&str; N]) -> Vec<String> {
        constants(names)
    }

    #[test]
    fn any_name_becomes_a_constant() {
        let names = [
            "LeftUpLeg",
            "Spine1",
            "Spine 1",
            "hand.L",
            "mixamorig:Hips",
            "3rd",
            "",
            "Épaule",
            "左",
            "self",
        ];
        let expected = [
            "LEFT_UP_LEG",
            "SPINE1",
            "SPINE_1",
            "HAND_L",
            "HIPS",
            "_3RD",
            "UNNAMED",
            "EPAULE",
            "U5DE6",
            "SELF",
        ];
        assert_eq!(named(names), expected);
    }

    #[test]
    fn clashes_count_up_past_names_that_are_taken() {
        assert_eq!(named(["a", "A", "a_2", "a!", "b"]), ["A", "A_3", "A_2", "A_4", "B"]);
    }

    #[test]
    fn doc_text_holds_no_markup() {
        assert_eq!(in_docs("a`*/\n\"[b]\u{202e}"), "`a??????b??`");
    }
}
