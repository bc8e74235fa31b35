//! The `manifest.xml` of a `.zae` archive.

use super::xml;
use crate::read::common::{Archive, unescape};

/// What the manifest's `<dae_root>` names.
pub struct DaeRoot {
    pub path: String,
    /// The id of the scene to show, if it is not the document's own choice.
    pub scene: Option<String>,
}

pub fn read(archive: &Archive) -> std::io::Result<Option<DaeRoot>> {
    let manifest = archive.unzip("manifest.xml")?.filter(|bytes| bytes.len() < 1 << 16);
    Ok(manifest.and_then(|bytes| {
        let text = xml::encoding(&bytes).decode(&bytes).0;
        let xml = roxmltree::Document::parse(&text).ok()?;
        let url = xml.descendants().find(|node| node.has_tag_name("dae_root"))?.text()?.trim();
        let (path, scene) = url.split_once('#').map_or((url, None), |(path, id)| (path, Some(id)));
        Some(DaeRoot { path: unescape(path).into_owned(), scene: scene.map(str::to_owned) })
    }))
}
