//! From bytes to XML, and what to say when that fails.

use std::path::Path;

use roxmltree::ParsingOptions;

use super::Result;
use crate::diagnostic::{Error, Location, short};
use crate::limits;

/// The encoding that the XML declares.
pub fn encoding(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    xmldecl::parse(bytes.trim_ascii_start()).unwrap_or(encoding_rs::UTF_8)
}

pub fn parse<'a>(file: &Path, text: &'a str) -> Result<roxmltree::Document<'a>> {
    let body = without_padding(text);
    // The parser preallocates by the count of these two characters, before it applies any limit.
    if body.len() > limits::XML_NODES
        && body.bytes().filter(|&byte| byte == b'<' || byte == b'=').count() > limits::XML_NODES
    {
        return Err(xml_error(file, text, &roxmltree::Error::NodesLimitReached));
    }
    let parse = |allow_dtd| {
        let nodes_limit = limits::XML_NODES as u32;
        let options = ParsingOptions { allow_dtd, nodes_limit, ..ParsingOptions::default() };
        roxmltree::Document::parse_with_options(body, options)
    };
    let parsed = match parse(false) {
        Err(roxmltree::Error::DtdDetected) => {
            refuse_entity_bomb(file, text)?;
            parse(true)
        }
        parsed => parsed,
    };
    parsed.map_err(|error| xml_error(file, text, &error))
}

/// The parser bounds how entities nest, but not a long one that is used many times.
fn refuse_entity_bomb(file: &Path, text: &str) -> Result<()> {
    const DECLARATION: &str = "<!ENTITY";
    let Some(first) = text.find(DECLARATION) else { return Ok(()) };
    let uses = text.matches('&').count() as u64;
    let (mut declared, mut nested) = (0, false);
    for (start, _) in text.match_indices(DECLARATION) {
        let rest = &text[start..];
        let open = rest.find(['"', '\'']).unwrap_or(rest.len());
        let quoted = &rest[open..];
        let value = quoted.chars().next().and_then(|quote| quoted.split(quote).nth(1));
        declared += (open + value.map_or(0, str::len)) as u64;
        nested |= value.is_some_and(|value| value.contains('&'));
        // One use reaches at most 255 further entities.
        if declared.saturating_mul(uses.max(1) * if nested { 256 } else { 1 }) > limits::SMALL_BYTES
        {
            let location = Location::at(file, text, first..first + DECLARATION.len());
            let limit = limits::SMALL_BYTES;
            let cause = format!("XML entities could expand past the limit of {limit} bytes");
            return Err(Error::new(location, cause));
        }
    }
    Ok(())
}

fn xml_error(file: &Path, text: &str, error: &roxmltree::Error) -> Error {
    use roxmltree::Error as Xml;
    let body = without_padding(text);
    let at = |offset: usize| {
        let offset = offset + leading_padding(text);
        Location::at(file, text, offset..offset + 1)
    };
    let position = error.pos();
    let lines = body.split_inclusive('\n').take(position.row as usize - 1);
    let line: usize = lines.map(str::len).sum();
    let column = body[line..].char_indices().nth(position.col as usize - 1);
    let offset = column.map_or(body.len(), |(offset, _)| line + offset);
    if matches!(error, Xml::NodesLimitReached) {
        let cause = format!("the file passes the limit of {} XML nodes", limits::XML_NODES);
        Error::new(Location::file(file), cause)
    } else if !body.starts_with('<') {
        Error::new(at(0), "this is not XML, so it is not a COLLADA file")
    } else if matches!(error, Xml::UnclosedRootNode | Xml::UnexpectedEndOfStream)
        || !body[offset..].contains('>') && !body.contains("COLLADA>")
    {
        Error::new(at(body.len() - 1), "the file ends in the middle of its XML")
            .help("it was cut short: copy, download or export it again".to_owned())
    } else {
        let cause = error.to_string().replace(&format!(" at {position}"), "");
        Error::new(at(offset), format!("the XML is broken: {}", short(&cause)))
    }
}

/// Templates put blank lines before the declaration, and tools that write from a fixed buffer
/// leave zeros after the end. XML allows neither.
fn without_padding(text: &str) -> &str {
    text.trim_ascii_start().trim_end_matches(['\0', ' ', '\t', '\r', '\n'])
}

/// Where in `text` the XML starts.
pub fn leading_padding(text: &str) -> usize {
    text.len() - text.trim_ascii_start().len()
}
