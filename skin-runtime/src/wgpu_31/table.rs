//! A table in GPU memory: a storage buffer, or a texture where there are none.

use crate::gpu::{Backing, ROW, Texel};

/// The size of the largest table.
pub fn max_bytes(backing: Backing, limits: &wgpu::Limits) -> usize {
    let bytes = match backing {
        Backing::Buffer => limits.max_storage_buffer_binding_size,
        Backing::Texture => {
            u64::from(limits.max_texture_dimension_2d) * size_of::<[Texel; ROW]>() as u64
        }
    };
    // Shaders count in 32 bits, and so does wasm.
    bytes.min(limits.max_buffer_size).min(i32::MAX as u64) as usize
}

pub fn table_binding(backing: Backing) -> wgpu::BindingType {
    match backing {
        Backing::Buffer => buffer_binding(wgpu::BufferBindingType::Storage { read_only: true }),
        Backing::Texture => wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Uint,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        },
    }
}

pub fn buffer_binding(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

#[derive(Debug)]
pub enum Table {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
}

impl Table {
    pub fn new(device: &wgpu::Device, backing: Backing, label: &str, texels: usize) -> Self {
        let texels = texels.max(1);
        match backing {
            Backing::Buffer => Self::Buffer(device.create_buffer(&wgpu::BufferDescriptor {
                label: Some(label),
                size: (texels * size_of::<Texel>()) as u64,
                usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })),
            Backing::Texture => {
                let texture = device.create_texture(&wgpu::TextureDescriptor {
                    label: Some(label),
                    size: extent(texels),
                    mip_level_count: 1,
                    sample_count: 1,
                    dimension: wgpu::TextureDimension::D2,
                    format: wgpu::TextureFormat::Rgba32Uint,
                    usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
                    view_formats: &[],
                    texture_binding_view_dimension: None,
                });
                Self::Texture(texture.create_view(&wgpu::TextureViewDescriptor::default()))
            }
        }
    }

    /// Sets the first `count` texels in one write. A texture takes whole rows, so `texels` must be
    /// a [`ROW`] longer than that.
    pub fn write(&self, queue: &wgpu::Queue, texels: &[Texel], count: usize) {
        match self {
            _ if count == 0 => {}
            Self::Buffer(buffer) => {
                queue.write_buffer(buffer, 0, bytemuck::must_cast_slice(&texels[..count]));
            }
            Self::Texture(view) => {
                let size = extent(count);
                let bytes_per_row = Some(size.width * size_of::<Texel>() as u32);
                queue.write_texture(
                    view.texture().as_image_copy(),
                    bytemuck::must_cast_slice(&texels[..(size.width * size.height) as usize]),
                    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None },
                    size,
                );
            }
        }
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
        }
    }
}

fn extent(texels: usize) -> wgpu::Extent3d {
    let (width, height) = (texels.min(ROW) as u32, texels.div_ceil(ROW) as u32);
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}
