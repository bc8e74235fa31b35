//! `<source>`: an array, seen through its accessor as rows.

use std::rc::Rc;

use glam::DVec3;

use super::Result;
use super::element::Element;
use crate::read::common::{Quota, Site, is_usable, unusable};

/// The layout of an accessor's rows in its array.
#[derive(Clone)]
struct AccessorLayout {
    offset: usize,
    stride: usize,
    /// The offsets in a row that are read. Not empty.
    columns: Vec<usize>,
    /// The number of rows that the accessor states.
    claimed: Option<usize>,
}

impl AccessorLayout {
    /// `width` is how many values a row is expected to have.
    fn read(accessor: Option<Element>, width: usize) -> Result<Self> {
        let Some(accessor) = accessor else {
            return Ok(Self {
                offset: 0,
                stride: width,
                columns: (0..width).collect(),
                claimed: None,
            });
        };
        let (mut columns, mut described) = (Vec::new(), 0);
        for param in accessor.children("param") {
            Quota::Steps.spend(16, accessor)?;
            let end = described + param.attribute("type").map_or(1, type_width);
            if param.attribute("name").is_some_and(|name| !name.is_empty()) {
                columns.extend(described..end);
            }
            described = end;
        }
        // Mixamo and the FBX exporter name no param, and leave out the stride of matrices.
        if columns.is_empty() {
            columns.extend(0..described);
        }
        let stated = accessor.integer_attribute("stride")?.filter(|&stride| stride > 0);
        let stride =
            stated.unwrap_or(if described == 0 { width } else { described }).max(described);
        // Scripts describe a whole row with one param, or with none.
        if described <= 1 {
            columns = (0..width.min(stride)).collect();
        }
        let offset = accessor.integer_attribute("offset")?.unwrap_or(0);
        Ok(Self { offset, stride, columns, claimed: accessor.count()? })
    }

    /// How many rows an array of this length has data for.
    fn rows_in(&self, length: usize) -> usize {
        let first_end = self.offset + self.columns[self.columns.len() - 1] + 1;
        length.checked_sub(first_end).map_or(0, |rest| rest / self.stride + 1)
    }
}

/// The number of values in a `float`, a `float3`, a `float4x4` and so on.
fn type_width(name: &str) -> usize {
    let sizes = name.trim_start_matches(char::is_alphabetic).split('x').take(2);
    sizes.map(|size| size.parse().ok().filter(|size| (1..=4).contains(size)).unwrap_or(1)).product()
}

/// The accessor of a source, and the array with one of `tags` that it reads.
fn parts<'a>(source: Element<'a>, tags: &[&str]) -> Result<(Option<Element<'a>>, Element<'a>)> {
    let accessor = source.child("technique_common").and_then(|common| common.child("accessor"));
    let own = source.elements().find(|child| tags.contains(&child.tag()));
    let array = match (accessor, own) {
        (Some(accessor), None) => accessor.follow("source", tags)?,
        (Some(accessor), Some(own)) => {
            accessor.find(accessor.attribute("source").unwrap_or_default(), tags)?.unwrap_or(own)
        }
        (None, own) => own.ok_or_else(|| source.error(format!("{source} has no <{}>", tags[0])))?,
    };
    Ok((accessor, array))
}

/// Rows of numbers.
#[derive(Clone)]
pub struct NumberSource<'a> {
    pub element: Element<'a>,
    array: Element<'a>,
    numbers: Rc<Vec<f64>>,
    layout: AccessorLayout,
    /// The rows that there is data for, whatever the accessor claims.
    pub rows: usize,
}

impl<'a> NumberSource<'a> {
    /// The source of an `<input>`, whose rows are expected to have `width` numbers.
    pub fn of(input: Element<'a>, width: usize) -> Result<Self> {
        let element = input.follow("source", &["source"])?;
        let (accessor, array) = parts(element, &["float_array", "int_array"])?;
        let (numbers, layout) = (array.numbers()?, AccessorLayout::read(accessor, width)?);
        Ok(Self { element, array, rows: layout.rows_in(numbers.len()), numbers, layout })
    }

    /// Refuses rows that are narrower than `width`.
    pub fn at_least(self, width: usize) -> Result<Self> {
        let (element, found) = (self.element, self.width());
        if found < width && self.rows > 0 {
            return Err(
                element.error(format!("{element} has {found} numbers a row, and needs {width}"))
            );
        }
        Ok(self)
    }

    /// Scripts list the keys of a vector or a matrix as single numbers. This makes rows of them,
    /// if there are just enough for `rows`.
    pub fn regroup(mut self, rows: usize, width: usize) -> Self {
        if self.layout.stride == 1 && self.rows == rows * width && width > 1 {
            let columns = (0..width).collect();
            self.layout = AccessorLayout { stride: width, columns, claimed: None, ..self.layout };
            self.rows = rows;
        }
        self
    }

    /// The rows that the accessor claims, as far as there is data for them.
    pub fn len(&self) -> usize {
        self.layout.claimed.map_or(self.rows, |claimed| claimed.min(self.rows))
    }

    pub fn width(&self) -> usize {
        self.layout.columns.len()
    }

    fn position(&self, row: usize, column: usize) -> usize {
        self.layout.offset + row * self.layout.stride + self.layout.columns[column]
    }

    pub fn get(&self, row: usize, column: usize) -> f64 {
        self.numbers[self.position(row, column)]
    }

    /// The first `N` values of a row. Where the row is too short, `defaults` stay.
    pub fn row<const N: usize>(&self, row: usize, mut defaults: [f64; N]) -> [f64; N] {
        let numbers = &self.numbers[self.layout.offset + row * self.layout.stride..];
        for (value, &column) in defaults.iter_mut().zip(&self.layout.columns) {
            *value = numbers[column];
        }
        defaults
    }

    pub fn vector(&self, row: usize) -> DVec3 {
        self.row(row, [0.0; 3]).into()
    }

    /// The first `N` values of a row, padded with zeros. A bad number is an error.
    pub fn usable_row<const N: usize>(&self, row: usize) -> Result<[f64; N]> {
        let values = self.row(row, [0.0; N]);
        match values.iter().position(|&value| !is_usable(value)) {
            None => Ok(values),
            Some(column) => {
                let cause = format!("{} holds {}", self.element, unusable(values[column]));
                Err(self.array.error_at_word(self.position(row, column), cause))
            }
        }
    }
}

/// A source of names, ids or sids.
pub struct NameSource<'a> {
    pub array: Element<'a>,
    text: std::borrow::Cow<'a, str>,
    layout: AccessorLayout,
}

impl<'a> NameSource<'a> {
    pub fn of(input: Element<'a>) -> Result<Self> {
        let source = input.follow("source", &["source"])?;
        let tags = ["Name_array", "IDREF_array", "SIDREF_array", "token_array", "name_array"];
        let (accessor, array) = parts(source, &tags)?;
        let text = array.text();
        Quota::Steps.spend(text.len() / 2, array)?;
        Ok(Self { array, text, layout: AccessorLayout::read(accessor, 1)? })
    }

    /// The array's words.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split_ascii_whitespace()
    }

    /// Those of the array's `items` that the accessor reads.
    pub fn pick<T>(&self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        let AccessorLayout { offset, stride, columns, .. } = &self.layout;
        items.into_iter().skip(offset + columns[0]).step_by(*stride)
    }

    /// The names, each with the index of its first word in the array.
    ///
    /// The FBX exporter and modding tools write names that hold spaces. Where there are more words
    /// than the array's count, they are joined into the longest names that are `known`.
    pub fn list(&self, known: impl Fn(&str) -> bool) -> Result<Vec<(usize, String)>> {
        /// The most words in one name.
        const MAX_WORDS: usize = 16;
        Quota::Steps.spend(self.words().count() * 64, self.array)?;
        let words: Vec<_> = self.words().collect();
        let count = self.array.count()?.or(self.layout.claimed).unwrap_or(words.len());
        let mut spare = words.len().saturating_sub(count);
        let (mut names, mut at) = (Vec::new(), 0);
        while at < words.len() {
            let max_words = (spare + 1).min(words.len() - at).min(MAX_WORDS);
            Quota::Steps
                .spend(words[at..at + max_words].iter().map(|word| word.len()).sum(), self.array)?;
            let length = (2..=max_words)
                .rfind(|length| known(&words[at..at + length].join(" ")))
                .unwrap_or(1);
            names.push((at, words[at..at + length].join(" ")));
            spare -= length - 1;
            at += length;
        }
        Ok(self.pick(names).collect())
    }
}
