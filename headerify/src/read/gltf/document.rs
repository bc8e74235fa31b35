//! A parsed file, whose buffers are loaded and decompressed when they are first used.

use std::cell::{Cell, OnceCell, RefCell};

use glam::{DAffine3, DMat3};

use super::{json, meshopt};
use crate::diagnostic::short;
use crate::limits;
use crate::read::common::{Found, Item, Link, Reading, Result, Search, Site, from_data_url};

pub struct GltfDocument<'a> {
    pub reading: &'a Reading<'a>,
    pub root: &'a json::Root,
    /// The transform to the output's space. glTF is always in metres, with Y up.
    pub basis: DAffine3,
    binary: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    /// The views that are compressed.
    views: Vec<OnceCell<Vec<u32>>>,
    search: RefCell<Search>,
    /// The size of the file and the buffers that were loaded.
    loaded: Cell<u64>,
    decompressed: Cell<u64>,
}

/// A buffer view's bytes.
pub struct ViewBytes<'a> {
    pub bytes: &'a [u8],
    pub stride: Option<usize>,
}

fn get_or_try<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get().map_or_else(|| make().map(|made| cell.get_or_init(|| made)), Ok)
}

impl<'a> GltfDocument<'a> {
    pub fn new(reading: &'a Reading<'a>, root: &'a json::Root, binary: Option<&'a [u8]>) -> Self {
        Self {
            reading,
            root,
            basis: reading.options.space.basis(DMat3::IDENTITY, 1.0),
            binary,
            buffers: vec![OnceCell::new(); root.buffers.len()],
            views: vec![OnceCell::new(); root.buffer_views.len()],
            search: RefCell::default(),
            loaded: Cell::new(reading.file.bytes.len() as u64),
            decompressed: Cell::new(0),
        }
    }

    pub fn site(&self, list: &str, index: usize) -> Item<'a> {
        Item::new(self.reading, format_args!("{list}[{index}]"))
    }

    /// The entry of the list called `name` that `user` refers to, and its own site.
    pub fn follow<T>(
        &self,
        name: &str,
        list: &'a [T],
        index: usize,
        user: &Item,
    ) -> Result<(&'a T, Item<'a>)> {
        let (site, count) = (self.site(name, index), list.len());
        let entry = list.get(index);
        let entry =
            entry.ok_or_else(|| user.error(format!("{user} names {site}, but there are {count}")));
        Ok((entry?, site))
    }

    /// Converts a transform from the file's space to the output's.
    pub fn convert(&self, transform: DAffine3) -> DAffine3 {
        self.basis * transform * self.basis.inverse()
    }

    pub fn view(&self, index: usize, user: &Item) -> Result<ViewBytes<'_>> {
        let (view, site) = self.follow("bufferViews", &self.root.buffer_views, index, user)?;
        let stride = view.byte_stride.filter(|&stride| stride > 0);
        let Some(packed) = &view.extensions.meshopt else {
            let bytes = self.slice(view.buffer, view.byte_offset, view.byte_length, &site)?;
            return Ok(ViewBytes { bytes, stride });
        };
        let size = packed.count.saturating_mul(packed.byte_stride);
        let words = get_or_try(&self.views[index], || {
            let bytes = self.slice(packed.buffer, packed.byte_offset, packed.byte_length, &site)?;
            self.decompress(size as u64, &site)?;
            meshopt::decode(packed, bytes)
                .map_err(|cause| site.error(format!("the meshopt data of {site} {cause}")))
        })?;
        Ok(ViewBytes { bytes: &bytemuck::cast_slice(words)[..size], stride })
    }

    /// How many more bytes may be decompressed. The limit is the same as for an archive.
    pub fn allowance(&self) -> u64 {
        limits::unpacked_bytes(self.loaded.get()).saturating_sub(self.decompressed.get())
    }

    /// Counts `size` bytes against the allowance.
    pub fn decompress(&self, size: u64, site: &Item) -> Result<()> {
        let allowance = self.allowance();
        if size > allowance {
            return Err(site.error(format!(
                "{site} decompresses to {size} bytes, past the limit of {allowance} for this file"
            )));
        }
        self.decompressed.update(|total| total + size);
        Ok(())
    }

    fn slice(&self, buffer: usize, offset: usize, length: usize, user: &Item) -> Result<&[u8]> {
        let bytes = self.buffer(buffer, user)?;
        bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let (end, size) = (offset.saturating_add(length), bytes.len());
            user.error(format!("{user} ends at byte {end}, but buffers[{buffer}] has {size}"))
        })
    }

    fn buffer(&self, index: usize, user: &Item) -> Result<&[u8]> {
        let (buffer, site) = self.follow("buffers", &self.root.buffers, index, user)?;
        let Some(uri) = &buffer.uri else {
            let cause = || site.error(format!("{site} has no `uri`, and is no binary chunk"));
            return self.binary.filter(|_| index == 0).ok_or_else(cause);
        };
        let load = || {
            let bytes = self.load(uri, &site)?;
            self.loaded.update(|total| {
                total + if uri.starts_with("data:") { 0 } else { bytes.len() as u64 }
            });
            if self.loaded.get() > limits::FILE_BYTES {
                let limit = limits::FILE_BYTES;
                return Err(
                    site.error(format!("{site} takes the file past the limit of {limit} bytes"))
                );
            }
            Ok(bytes)
        };
        get_or_try(&self.buffers[index], load).map(Vec::as_slice)
    }

    fn load(&self, uri: &str, site: &Item) -> Result<Vec<u8>> {
        if uri.starts_with("data:") {
            let cause = || site.error(format!("the data URI of {site} is not valid base64"));
            return from_data_url(uri).ok_or_else(cause);
        }
        let link = Link::new(&[uri]);
        let load_error =
            |what: &str| site.error(format!("{site} is `{}`, which {what}", short(link.path())));
        match self.search.borrow_mut().data(&link, site)? {
            Found::File(Ok(bytes)) if bytes.starts_with(b"version https://git-lfs") => {
                Err(load_error("is a Git LFS pointer").help("run `git lfs pull`".to_owned()))
            }
            Found::File(Ok(bytes)) => Ok(bytes),
            Found::File(Err(error)) => Err(load_error(&format!("cannot be read: {error}"))),
            Found::Outside => Err(load_error("is outside the folders that the model may read")
                .help(Found::how_to_allow(&link))),
            Found::Nothing => Err(load_error("was not found").help(
                "copy it beside the .gltf file, or name its folder with `textures_from`".to_owned(),
            )),
        }
    }
}
