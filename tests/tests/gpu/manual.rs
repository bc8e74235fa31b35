//! Runs the manual's examples that need a device. `build.rs` takes them from its pages.

use glam::{Mat4, Vec3, Vec4};
use hero::meshes::BODY;
use skin_runtime::gpu::{Backing, Library, Resident, View};
use skin_runtime::wgpu_31::{Characters, GpuMesh, Skinning};
use skin_runtime::{BoneMatrix, Pose, SkinnedVertex, Transform};
use wgpu::util::DeviceExt;

use crate::device::DEFAULT;
use crate::probe::Field;

#[allow(unused_variables, clippy::all)]
mod examples {
    include!(concat!(env!("OUT_DIR"), "/manual.rs"));
}

/// Looks from above at the origin, and at little else.
fn camera() -> [[f32; 4]; 4] {
    Mat4::from_cols(Vec4::X * 2.5, Vec4::Z * -0.1, Vec4::Y * 2.5, Vec4::new(0.0, 0.0, 0.5, 1.0))
        .to_cols_array_2d()
}

/// Where `draw` puts the first character's vertices. Its encoder is submitted before its pass.
fn drawn(draw: impl FnOnce(&mut wgpu::CommandEncoder, &mut wgpu::RenderPass<'_>)) -> Vec<Vec4> {
    DEFAULT.capture(Field::Position, BODY.vertex_count(), 0..1, |pass| {
        DEFAULT.submit(|encoder| draw(encoder, pass))
    })
}

fn posed(change: impl FnOnce(&mut Pose<'_>)) -> hero::Pose {
    let mut pose = hero::rest_pose();
    change(&mut pose);
    pose
}

#[track_caller]
fn assert_shows(drawn: &[Vec4], pose: &Pose<'_>, shift: Vec3) {
    let (mut bones, mut skinned) = (
        [BoneMatrix::IDENTITY; hero::BONE_COUNT],
        vec![SkinnedVertex::default(); BODY.vertex_count()],
    );
    pose.bone_matrices(&mut bones);
    BODY.skin(&bones, &[], &mut skinned);
    let misses = drawn
        .iter()
        .zip(skinned)
        .map(|(drawn, wanted)| drawn.truncate().distance(Vec3::from(wanted.position) + shift));
    assert!(misses.fold(0.0, f32::max) < 1e-3);
}

fn one_at_rest() -> Characters {
    let mut characters = Characters::new(&DEFAULT.skinning, &hero::SKELETON);
    characters.push(&hero::rest_pose(), Transform::IDENTITY);
    characters.upload();
    characters
}

/// Has the probe's shader and targets, and no layout.
fn like_the_probe(module: &wgpu::ShaderModule) -> wgpu::RenderPipelineDescriptor<'_> {
    const TARGETS: &[Option<wgpu::ColorTargetState>] = &[Some(wgpu::ColorTargetState {
        format: wgpu::TextureFormat::Rgba32Uint,
        blend: None,
        write_mask: wgpu::ColorWrites::ALL,
    })];
    wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("skinned"),
            compilation_options: Default::default(),
            buffers: &[Some(Skinning::VERTEX_LAYOUT)],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::PointList,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: TARGETS,
        }),
        multiview_mask: None,
        cache: None,
    }
}

#[test]
fn its_pipeline_draws_its_runners() {
    let source = include_str!("probe.wgsl").replace("fn skinned", "fn vertex");
    let (camera, module) =
        (DEFAULT.probe.skinned.get_bind_group_layout(0), DEFAULT.skinning.shader(&source));
    let pipeline = examples::pipeline(
        &DEFAULT.device,
        &DEFAULT.queue,
        &camera,
        &source,
        like_the_probe(&module),
    );
    let vertices = drawn(|_, pass| {
        pass.set_pipeline(&pipeline);
        examples::three_runners(&DEFAULT.skinning, pass, 1.2, &[]);
    });
    assert_shows(&vertices, &posed(|pose| pose.sample_looped(&hero::clips::RUN, 0.2)), Vec3::NEG_X);
}

#[test]
fn its_crowd_blends_and_layers() {
    // Ten thousand are posed and drawn, so each is drawn as its smallest mesh.
    let mesh = &hero::meshes::BLASTER;
    let vertices = DEFAULT.capture(Field::Position, mesh.vertex_count(), 0..1, |pass| {
        DEFAULT.submit(|encoder| {
            examples::army(
                &DEFAULT.skinning,
                &GpuMesh::new(&DEFAULT.skinning, mesh),
                encoder,
                pass,
                0.2,
                0.1,
            )
        });
    });
    let pose = posed(|pose| {
        pose.sample(&hero::clips::WALK, 0.2);
        pose.layer(&hero::clips::RUN, 0.2, &skin_runtime::Mask::ALL, 0.3);
        pose.layer(&hero::clips::SHOOT, 0.1, &hero::masks::UPPER_BODY, 1.0);
    });
    let muzzle = Vec3::from(pose.model_matrix(hero::joints::MUZZLE).translation());
    assert!(vertices.iter().any(|vertex| vertex.truncate().distance(muzzle) < 0.04));
}

#[test]
fn its_vertex_buffer_and_its_level_are_drawn() {
    let (body, characters) = (GpuMesh::new(&DEFAULT.skinning, &BODY), one_at_rest());
    let vertices = drawn(|encoder, pass| {
        pass.set_pipeline(&DEFAULT.probe.plain);
        examples::skin_once(&DEFAULT.skinning, &body, &characters, encoder, pass);
    });
    assert_shows(&vertices, &hero::rest_pose(), Vec3::ZERO);
    let at = |x| {
        drawn(|_, pass| {
            examples::at_its_level(
                &mut hero::rest_pose(),
                &characters,
                &body,
                pass,
                camera(),
                Transform::from_translation([x, 0.0, 0.0]),
            )
        })
    };
    assert!(
        at(0.0).iter().any(|vertex| vertex.w == 1.0)
            && at(50.0).iter().all(|vertex| vertex.w == 0.0)
    );
}

#[test]
fn its_culled_crowd_takes_the_same_order_many_times() {
    let vertices = drawn(|encoder, pass| {
        pass.set_pipeline(&DEFAULT.probe.culled);
        let (body, view) = (GpuMesh::new(&DEFAULT.skinning, &BODY), View::new(camera(), [4000; 2]));
        examples::horde(&DEFAULT.skinning, &body, encoder, pass, [view; 2], &[7; 9]);
    });
    let shown: Vec<_> = vertices.iter().filter(|vertex| vertex.w == 1.0).collect();
    assert!(shown.len() > 100 && shown.iter().all(|vertex| vertex.truncate().length() < 2.0));
}

#[test]
fn its_recipe_for_another_wgpu_needs_no_binding_of_ours() {
    let (device, pose) = (&DEFAULT.device, posed(|pose| pose.sample(&hero::clips::RUN, 0.3)));
    let source = include_str!("probe.wgsl").to_owned() + &Backing::Buffer.skin_wgsl(1);
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let kinds =
        [wgpu::BufferBindingType::Uniform, wgpu::BufferBindingType::Storage { read_only: true }];
    let entries = [0, 1, 2].map(|binding: u32| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::VERTEX,
        ty: wgpu::BindingType::Buffer {
            ty: kinds[binding.min(1) as usize],
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        count: None,
    });
    let layouts = [
        DEFAULT.probe.skinned.get_bind_group_layout(0),
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        }),
    ];
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &layouts.each_ref().map(Some),
        ..Default::default()
    });
    let attributes = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Uint16x4, 4 => Unorm16x4];
    let buffers = [Some(wgpu::VertexBufferLayout {
        array_stride: 48,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &attributes,
    })];
    let mut wanted =
        wgpu::RenderPipelineDescriptor { layout: Some(&layout), ..like_the_probe(&module) };
    wanted.vertex.buffers = &buffers;

    let usage =
        wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX;
    let upload = |contents: &[u8]| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    };
    let bound = examples::bindings(&BODY, &pose, Transform::from_translation([0.0, 2.0, 0.0]))
        .map(|bytes| upload(&bytes));
    let entries = [0, 1, 2].map(|binding: u32| wgpu::BindGroupEntry {
        binding,
        resource: bound[binding as usize].as_entire_binding(),
    });
    let vertices = drawn(|_, pass| {
        pass.set_pipeline(&device.create_render_pipeline(&wanted));
        pass.set_bind_group(
            1,
            &device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &layouts[1],
                entries: &entries,
            }),
            &[],
        );
        pass.set_vertex_buffer(0, upload(bytemuck::cast_slice(BODY.vertices())).slice(..));
        pass.draw(0..BODY.vertex_count() as u32, 0..1);
    });
    assert_shows(&vertices, &pose, Vec3::Y * 2.0);
}

#[test]
fn a_copy_of_the_module_culls_a_crowd() {
    use crate::wgpu_31 as copy;
    let skinning = copy::Skinning::new(&DEFAULT.device, &DEFAULT.queue, 1);
    let (body, mut library) = (copy::GpuMesh::new(&skinning, &BODY), Library::new(&hero::SKELETON));
    let run = library.add_clip(&hero::clips::RUN);
    let mut crowd = copy::CulledCrowd::new(&copy::Culling::new(&skinning), library, &[&body], 1);
    crowd.insert(Resident::new(Transform::IDENTITY, run, 0.3));
    let vertices = drawn(|encoder, pass| {
        crowd.update(encoder, &[View::new(camera(), [4000; 2]).with_max_error(0.0)]);
        pass.set_pipeline(&DEFAULT.probe.culled);
        crowd.draw(pass, 0, &body);
    });
    assert_shows(&vertices, &posed(|pose| pose.sample(&hero::clips::RUN, 0.3)), Vec3::ZERO);
}
