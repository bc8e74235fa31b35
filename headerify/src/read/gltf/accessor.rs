//! Accessors: rows of numbers of any type, strided, sparse or neither.

use std::borrow::Cow;

use super::document::GltfDocument;
use super::json;
use crate::diagnostic::short;
use crate::read::common::{Item, Quota, Result, Site, is_usable, unusable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: u32, site: &Item) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(site.error(format!("{site} has the unknown componentType {code}"))),
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The value that a normalised 1 is stored as.
    fn unit(self) -> f64 {
        match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32767.0,
            Self::U16 => 65535.0,
            Self::U32 => u32::MAX.into(),
            Self::F32 => 1.0,
        }
    }

    /// The number at a byte offset. It is written out because build scripts run it unoptimised.
    fn read(self, b: &[u8], at: usize) -> f64 {
        match self {
            Self::I8 => b[at] as i8 as f64,
            Self::U8 => b[at] as f64,
            Self::I16 => i16::from_le_bytes([b[at], b[at + 1]]) as f64,
            Self::U16 => u16::from_le_bytes([b[at], b[at + 1]]) as f64,
            Self::U32 => u32::from_le_bytes([b[at], b[at + 1], b[at + 2], b[at + 3]]) as f64,
            Self::F32 => f32::from_le_bytes([b[at], b[at + 1], b[at + 2], b[at + 3]]) as f64,
        }
    }
}

/// Rows that are known to lie within their bytes.
pub struct Rows<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub stride: usize,
    pub component: Component,
}

pub struct Accessor<'a> {
    pub site: Item<'a>,
    pub count: usize,
    /// Numbers in a row.
    pub width: usize,
    pub normalized: bool,
    /// `None` is all zeros.
    pub rows: Option<Rows<'a>>,
    /// The rows that are replaced, in ascending order, and what replaces them.
    pub sparse: Option<(Vec<u32>, Rows<'a>)>,
}

impl<'a> Accessor<'a> {
    pub fn read(document: &'a GltfDocument<'a>, index: usize, user: &Item) -> Result<Self> {
        let (accessor, site) =
            document.follow("accessors", &document.root.accessors, index, user)?;
        let width = match accessor.r#type.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => {
                return Err(
                    site.error(format!("{user} cannot use {site}, of type `{}`", short(other)))
                );
            }
        };
        let (component, count) = (Component::of(accessor.component_type, &site)?, accessor.count);
        let rows = |view, offset: usize, count: usize, component: Component, width: usize| {
            let (view, size) = (document.view(view, &site)?, width * component.size());
            let stride = view.stride.unwrap_or(size);
            let needed = count
                .checked_sub(1)
                .map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
            let bytes =
                view.bytes.get(offset..).and_then(|rest| rest.get(..needed)).ok_or_else(|| {
                    let found = view.bytes.len();
                    site.error(format!(
                        "{site} has {count} elements, more than its view's {found} bytes hold"
                    ))
                })?;
            Ok(Rows { bytes: bytes.into(), stride, component })
        };
        let dense = accessor
            .buffer_view
            .map(|view| rows(view, accessor.byte_offset, count, component, width));
        let sparse =
            accessor.sparse.as_deref().map(|json::Sparse { count: changed, indices, values }| {
                let kind = Component::of(indices.component_type, &site)?;
                let list = rows(indices.buffer_view, indices.byte_offset, *changed, kind, 1)?;
                Quota::Numbers.spend(*changed, &site)?;
                let list: Vec<_> = (0..*changed)
                    .map(|at| kind.read(&list.bytes, at * list.stride) as u32)
                    .collect();
                if let Some(stray) = list.iter().find(|&&row| row as usize >= count) {
                    return Err(
                        site.error(format!("{site} replaces element {stray}, but has {count}"))
                    );
                }
                Ok((
                    list,
                    rows(values.buffer_view, values.byte_offset, *changed, component, width)?,
                ))
            });
        let (rows, sparse) = (dense.transpose()?, sparse.transpose()?);
        Ok(Self { site, count, width, normalized: accessor.normalized, rows, sparse })
    }

    /// Refuses rows that are narrower than `width`, and fewer than `count` of them.
    pub fn at_least(self, count: usize, width: usize, user: &Item) -> Result<Self> {
        let site = &self.site;
        if self.width < width {
            let found = self.width;
            Err(site
                .error(format!("{site} has {found} numbers an element, and {user} needs {width}")))
        } else if self.count < count {
            Err(site.error(format!("{site} has {} elements, and {user} needs {count}", self.count)))
        } else {
            Ok(self)
        }
    }

    /// Each row, with `convert` applied to each number. A short row is padded from `blank`.
    fn collect<T: Copy, const N: usize>(
        &self,
        blank: [T; N],
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        Quota::Numbers.spend(self.count.saturating_mul(self.width.min(N)), &self.site)?;
        let row = |rows: &Rows, index: usize| self.row(rows, index, blank, &convert);
        let mut all = match &self.rows {
            Some(rows) => (0..self.count).map(|index| row(rows, index)).collect(),
            None => {
                let zeros =
                    std::array::from_fn(
                        |at| if at < self.width { convert(0.0) } else { blank[at] },
                    );
                vec![zeros; self.count]
            }
        };
        if let Some((indices, rows)) = &self.sparse {
            indices.iter().enumerate().for_each(|(at, &index)| all[index as usize] = row(rows, at));
        }
        Ok(all)
    }

    fn row<T, const N: usize>(
        &self,
        rows: &Rows,
        index: usize,
        mut row: [T; N],
        convert: impl Fn(f64) -> T,
    ) -> [T; N] {
        let (bytes, component) = (&*rows.bytes, rows.component);
        let (size, unit, mut at) = (component.size(), component.unit(), 0);
        while at < N && at < self.width {
            let number = component.read(bytes, index * rows.stride + at * size);
            row[at] = convert(if self.normalized && unit > 1.0 {
                (number / unit).max(-1.0)
            } else {
                number
            });
            at += 1;
        }
        row
    }

    /// Its rows, which may hold infinities and NaNs.
    pub fn floats<const N: usize>(&self, blank: [f32; N]) -> Result<Vec<[f32; N]>> {
        self.collect(blank, |number| number as f32)
    }

    /// Its rows as integers.
    pub fn indices<const N: usize>(&self) -> Result<Vec<[u32; N]>> {
        self.collect([0; N], |number| if number >= 0.0 { number as u32 } else { u32::MAX })
    }

    /// The rows that are not zero, each with its index, in ascending order.
    pub fn changes(&self) -> Result<Vec<(u32, [f32; 3])>> {
        let is_change = |(_, row): &(u32, [f32; 3])| *row != [0.0; 3];
        Ok(match (&self.rows, &self.sparse) {
            (None, None) => Vec::new(),
            (None, Some((indices, rows))) if indices.is_sorted_by(|a, b| a < b) => {
                let row = |at: usize| self.row(rows, at, [0.0; 3], |number| number as f32);
                indices.iter().copied().zip((0..).map(row)).filter(is_change).collect()
            }
            _ => (0..).zip(self.floats([0.0; 3])?).filter(is_change).collect(),
        })
    }
}

/// Refuses an unusable number that has no default, in the element `index` of `site`.
pub fn check_usable(row: &[f32], index: usize, site: &Item) -> Result<()> {
    match row.iter().find(|&&number| !is_usable(number.into())) {
        None => Ok(()),
        Some(&number) => {
            Err(site.error(format!("element {index} of {site} holds {}", unusable(number.into()))))
        }
    }
}
