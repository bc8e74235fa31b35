//! Drawing characters skinned, against drawing the same meshes rigid.

use glam::Vec3;
use skin_runtime::wgpu_31::{Characters, GpuMesh, Skinning};
use skin_runtime::{BoneMatrix, Mesh, Model, Pose, SkinnedVertex, Transform};
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat, VertexBufferLayout, VertexStepMode};

use crate::timer::Timer;

pub const SIZE: [u32; 2] = [1920, 1080];
pub const FORMATS: [TextureFormat; 2] = [TextureFormat::Rgba8Unorm, TextureFormat::Depth32Float];

const RIGID: [Option<VertexBufferLayout<'_>>; 2] = [
    Some(VertexBufferLayout {
        array_stride: 32,
        step_mode: VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2],
    }),
    Some(VertexBufferLayout {
        array_stride: 48,
        step_mode: VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![3 => Float32x4, 4 => Float32x4, 5 => Float32x4],
    }),
];

/// Both draw the rest pose, so that they fill the same pixels. Each character has its own bones.
pub fn measure(timer: &Timer, model: &Model<'_>, count: u32) {
    let (skeleton, pose) = (model.skeleton(), Pose::new(model.skeleton()));
    let mut bones = vec![BoneMatrix::IDENTITY; skeleton.bone_count()];
    pose.bone_matrices(&mut bones);
    let bounds = skeleton.bounds(&bones);
    let placements = grid(count, bounds.min.into(), bounds.max.into());
    let mut characters = Characters::new(&timer.skinning, skeleton);
    placements.iter().for_each(|&placement| characters.push(&pose, placement));
    characters.upload();

    let vertex_buffer = |contents: &[u8]| {
        let usage = wgpu::BufferUsages::VERTEX;
        timer.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    };
    let placements = vertex_buffer(bytemuck::cast_slice(&placements));
    let upload = |mesh: &&Mesh<'_>| {
        let mut skinned = vec![SkinnedVertex::default(); mesh.vertex_count()];
        mesh.skin(&bones, pose.morph_weights(), &mut skinned);
        let vertices = skinned.iter().zip(mesh.vertices());
        let rigid: Vec<_> = vertices
            .flat_map(|(v, bind)| [&v.position[..], &v.normal, &bind.uv()].concat())
            .collect();
        (
            GpuMesh::new(&timer.skinning, mesh),
            vertex_buffer(bytemuck::cast_slice(&rigid)),
            mesh.indices().len() as u32,
        )
    };
    let meshes: Vec<_> = model.meshes().iter().map(upload).collect();

    let targets = FORMATS.map(|format| target(&timer.device, format));
    let module = &timer.skinning.shader(include_str!("drawing.wgsl"));
    let skinned = pipeline(
        timer,
        module,
        "skinned",
        &[Some(timer.skinning.bind_group_layout())],
        &[Some(Skinning::VERTEX_LAYOUT)],
    );
    let rigid = pipeline(timer, module, "rigid", &[], &RIGID);
    let [skinned, rigid] = timer.compare([
        &mut |encoder| {
            let mut pass = begin(encoder, &targets, &skinned);
            meshes.iter().for_each(|(mesh, ..)| characters.draw(&mut pass, mesh));
        },
        &mut |encoder| {
            let mut pass = begin(encoder, &targets, &rigid);
            for (mesh, vertices, indices) in &meshes {
                mesh.set_buffers(&mut pass, 0);
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.set_vertex_buffer(1, placements.slice(..));
                pass.draw_indexed(0..*indices, 0, 0..count);
            }
        },
    ]);
    let triangles: u32 = meshes.iter().map(|(.., indices)| indices / 3).sum();
    println!("\nDrawing {count} characters of {triangles} triangles, at 1920x1080");
    let ratio = skinned.gpu / rigid.gpu;
    println!("skinned {:.3} ms, rigid {:.3} ms, ratio {ratio:.2}", skinned.gpu, rigid.gpu);
    println!("Target: a ratio of at most 1.3.");
}

/// Placements that tile clip space with a model of these bounds.
fn grid(count: u32, min: Vec3, max: Vec3) -> Vec<BoneMatrix> {
    let columns = (count as f32).sqrt().ceil() as u32;
    let scale = 2.0 / columns as f32 / (max - min).max_element();
    let place = |index: u32| {
        let cell = (glam::uvec2(index % columns, index / columns).as_vec2() + 0.5) / columns as f32;
        let scale = Vec3::new(scale, scale, scale / 4.0);
        let translation = (cell * 2.0 - 1.0).extend(0.5) - min.midpoint(max) * scale;
        Transform { scale: scale.into(), ..Transform::from_translation(translation.into()) }.into()
    };
    (0..count).map(place).collect()
}

pub fn target(device: &wgpu::Device, format: TextureFormat) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        format,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], ..Default::default() },
        dimension: wgpu::TextureDimension::D2,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        mip_level_count: 1,
        sample_count: 1,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}

pub fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    [color, depth]: &[wgpu::TextureView; 2],
    pipeline: &wgpu::RenderPipeline,
) -> wgpu::RenderPass<'a> {
    let color = wgpu::RenderPassColorAttachment {
        view: color,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let depth = wgpu::RenderPassDepthStencilAttachment {
        view: depth,
        depth_ops: Some(Default::default()),
        stencil_ops: None,
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        depth_stencil_attachment: Some(depth),
        ..Default::default()
    });
    pass.set_pipeline(pipeline);
    pass
}

pub fn pipeline(
    timer: &Timer,
    module: &wgpu::ShaderModule,
    vertex: &str,
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
    buffers: &[Option<VertexBufferLayout<'_>>],
) -> wgpu::RenderPipeline {
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
    let (entry_point, targets) = (Some(vertex), &[Some(FORMATS[0].into())]);
    timer.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: entry_point,
        layout: Some(&timer.device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point,
            buffers,
            compilation_options: Default::default(),
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            targets,
            compilation_options: Default::default(),
        }),
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        multisample: Default::default(),
        // Depth starts at 0, and grows towards the viewer as the model's Z does.
        depth_stencil: Some(wgpu::DepthStencilState {
            depth_compare: Some(wgpu::CompareFunction::Greater),
            depth_write_enabled: Some(true),
            format: FORMATS[1],
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multiview_mask: None,
        cache: None,
    })
}
