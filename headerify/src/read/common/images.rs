//! The images that materials use, each loaded once.

use std::collections::HashMap;

use skin_runtime::material::ImageFormat;

use super::Result;
use super::link::{Link, has_image_extension};
use super::quota::Quota;
use super::search::{Found, Search};
use super::site::Site;
use crate::diagnostic::short;
use crate::limits;
use crate::scene::Image;

#[derive(Default)]
pub struct Images {
    list: Vec<Image>,
    by_url: HashMap<String, usize>,
    search: Search,
    /// The size of all that are loaded.
    bytes: u64,
}

/// The bytes of a URL such as `data:image/png;base64,...`, unless it is malformed.
pub fn from_data_url(url: &str) -> Option<Vec<u8>> {
    Some(data_url::DataUrl::process(url).ok()?.decode_to_vec().ok()?.0)
}

/// The extension for the image in `bytes`, from a file called `name`. `None` if it is no image,
/// which is never embedded.
fn extension(bytes: &[u8], name: &str) -> Option<String> {
    Some(match ImageFormat::of(bytes)? {
        // Other files can start as a TGA does.
        ImageFormat::Tga if name.contains('.') && !has_image_extension(name) => return None,
        ImageFormat::Jpeg => "jpg".to_owned(),
        ImageFormat::Tiff => "tif".to_owned(),
        format => format.name().to_lowercase(),
    })
}

pub fn is_image(bytes: &[u8], name: &str) -> bool {
    extension(bytes, name).is_some()
}

impl Images {
    pub fn finish(self) -> Vec<Image> {
        self.list
    }

    /// False for an image that is known to have no alpha channel.
    pub fn may_have_alpha(&self, index: usize) -> bool {
        let Image { name, bytes, .. } = &self.list[index];
        bytes.is_empty() || skin_runtime::v1::texture(name, Some(bytes)).has_alpha()
    }

    /// The index of an image that is in the file itself. It is called `label`, with its extension.
    pub fn embedded(
        &mut self,
        label: &str,
        bytes: Option<Vec<u8>>,
        site: impl Site,
    ) -> Result<usize> {
        let label =
            label[..label.floor_char_boundary(limits::NAME_BYTES)].replace(['/', '\\'], "_");
        let format = bytes.as_ref().and_then(|bytes| extension(bytes, ".tga"));
        let wanted = site.reading().options.images;
        let fault = (wanted && format.is_none())
            .then(|| (site.location(), format!("the data in {site} is no image")));
        let suffix = format.as_ref().map(|format| format!(".{format}")).filter(|suffix| {
            let label = label.to_lowercase().replace(".jpeg", ".jpg");
            !label.ends_with(suffix)
        });
        let name = label + &suffix.unwrap_or_default();
        self.push(
            Image {
                name,
                bytes: bytes.filter(|_| wanted && format.is_some()).unwrap_or_default(),
                fault,
            },
            site,
        )
    }

    /// The index of the image at the first of some URLs or paths that leads to one. `label` names one that is in a data URL.
    pub fn linked(&mut self, label: &str, urls: &[&str], site: impl Site) -> Result<usize> {
        let url = urls[0];
        if url.starts_with("data:") {
            return self.embedded(label, from_data_url(url), site);
        }
        if let Some(&index) = self.by_url.get(url) {
            return Ok(index);
        }
        let image = self.load(&Link::new(urls), &site)?;
        let index = self.push(image, site)?;
        self.by_url.insert(url.to_owned(), index);
        Ok(index)
    }

    fn load(&mut self, link: &Link, site: &impl Site) -> Result<Image> {
        let mut image = Image { name: link.name().to_owned(), bytes: Vec::new(), fault: None };
        if !site.reading().options.images {
            return Ok(image);
        }
        Quota::Steps.spend(10_000, site)?;
        let fault = match self.search.texture(link, site)? {
            Found::File(Ok(bytes)) if is_image(&bytes, &image.name) => {
                return Ok(Image { bytes, ..image });
            }
            Found::File(Ok(bytes)) if bytes.starts_with(b"version https://git-lfs") => {
                "is a Git LFS pointer; run `git lfs pull`".to_owned()
            }
            Found::File(Ok(_)) => "is not an image".to_owned(),
            Found::File(Err(error)) => format!("cannot be read: {error}"),
            Found::Outside => format!(
                "is outside the folders that the model may read; {}",
                Found::how_to_allow(link)
            ),
            Found::Nothing => {
                "was not found, at that path or near the model; name its folder with \
                     `textures_from`"
                    .to_owned()
            }
        };
        image.fault =
            Some((site.location(), format!("the texture `{}` {fault}", short(link.path()))));
        Ok(image)
    }

    fn push(&mut self, image: Image, site: impl Site) -> Result<usize> {
        self.bytes += image.bytes.len() as u64;
        if self.bytes > limits::FILE_BYTES {
            let limit = limits::FILE_BYTES;
            return Err(
                site.error(format!("the textures together pass the limit of {limit} bytes"))
            );
        }
        self.list.push(image);
        Ok(self.list.len() - 1)
    }
}
