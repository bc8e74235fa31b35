//! `<image>`: data in the document, or a path as some other machine had it.

use std::collections::HashMap;

use roxmltree::NodeId;

use crate::read::collada::Result;
use crate::read::collada::element::Element;
use crate::read::common;

/// The images that materials use, each loaded once.
#[derive(Default)]
pub struct ImageLibrary {
    pub loaded: common::Images,
    by_element: HashMap<NodeId, usize>,
}

impl ImageLibrary {
    pub fn index(&mut self, element: Element) -> Result<usize> {
        if let Some(&index) = self.by_element.get(&element.key()) {
            return Ok(index);
        }
        // 1.4 has a path or <data>; 1.5 puts <ref> or <hex> inside <init_from>.
        let init = element.descendants("init_from").next();
        let data = element.child("data").or_else(|| init?.child("hex"));
        let url = init.map(|init| init.child("ref").unwrap_or(init).text()).unwrap_or_default();
        let label = element.label().unwrap_or("image");
        let index = match data {
            Some(data) => self.loaded.embedded(label, from_hex(&data.text()), element)?,
            None => self.loaded.linked(
                label,
                &[&init.unwrap_or(element).rebase(url.trim())],
                element,
            )?,
        };
        self.by_element.insert(element.key(), index);
        Ok(index)
    }
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    let digits =
        text.chars().filter(|c| !c.is_ascii_whitespace()).map(|c| Some(c.to_digit(16)? as u8));
    let digits: Vec<_> = digits.collect::<Option<_>>()?;
    Some(digits.as_chunks().0.iter().map(|[high, low]| high << 4 | low).collect())
}
