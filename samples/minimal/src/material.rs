//! Binds a material's base colour and its map, beside the camera.

use std::collections::HashMap;

use skin_runtime::Material;
use skin_runtime::material::AlphaMode;
use wgpu::util::DeviceExt;

/// The images uploaded so far, by their files, since materials share them.
pub type Images<'a> = HashMap<Option<&'a [u8]>, wgpu::TextureView>;

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |binding, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let uniform = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let picture = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let filter = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    let entries = &[entry(0, uniform), entry(1, uniform), entry(2, picture), entry(3, filter)];
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

pub fn bind<'a>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    layout: &wgpu::BindGroupLayout,
    camera: &wgpu::Buffer,
    images: &mut Images<'a>,
    material: &Material<'a>,
) -> wgpu::BindGroup {
    // Nothing is blended here, so whatever is not opaque is cut out.
    let cutoff =
        if material.alpha_mode() == AlphaMode::Opaque { 0.0 } else { material.alpha_cutoff() };
    let [red, green, blue] = material.base_color();
    let values = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::bytes_of(&[red, green, blue, cutoff]),
        usage: wgpu::BufferUsages::UNIFORM,
    });

    let file = material.diffuse_map().and_then(|map| map.bytes());
    let map = images.entry(file).or_insert_with(|| upload(device, queue, file));
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    });

    let entries = &[
        wgpu::BindGroupEntry { binding: 0, resource: camera.as_entire_binding() },
        wgpu::BindGroupEntry { binding: 1, resource: values.as_entire_binding() },
        wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::TextureView(map) },
        wgpu::BindGroupEntry { binding: 3, resource: wgpu::BindingResource::Sampler(&sampler) },
    ];
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}

/// With no image, a map is white.
fn upload(device: &wgpu::Device, queue: &wgpu::Queue, file: Option<&[u8]>) -> wgpu::TextureView {
    let image = match file.and_then(|file| image::load_from_memory(file).ok()) {
        Some(image) => image.into_rgba8(),
        None => image::RgbaImage::from_pixel(1, 1, [255; 4].into()),
    };
    let (format, usage) =
        (wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureUsages::TEXTURE_BINDING);
    let map = texture(image.width(), image.height(), format, usage);
    let map = device.create_texture_with_data(queue, &map, Default::default(), &image);
    map.create_view(&Default::default())
}

pub fn texture(
    width: u32,
    height: u32,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}
