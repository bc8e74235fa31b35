//! A culled crowd's picture matches that of the whole meshes, within the error that was allowed.

use glam::{Mat4, Quat, Vec3};
use skin_runtime::Transform;
use skin_runtime::wgpu_31::{Blending, Characters, Resident, Skinning};

use crate::culled::{SIZE, Stage, camera, view};
use crate::device::DEFAULT;
use crate::levels::HERO;

const PIXELS: i32 = 3;
/// Samples along a pixel's side. With one, a sliver such as a muzzle's tip falls between them.
const SAMPLES: u32 = 6;

/// Whether any of each pixel is covered by what `draw` draws from [`camera`].
fn silhouette(
    module: impl FnOnce(&str) -> wgpu::ShaderModule,
    layout: &wgpu::BindGroupLayout,
    draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
) -> Vec<bool> {
    let (gpu, [width, height], format) = (&*DEFAULT, SIZE, wgpu::TextureFormat::Rgba8Unorm);
    let numbers = format!("{:?}", Mat4::to_cols_array(&camera())).replace(['[', ']'], "");
    let module = &module(&format!(
        "@vertex fn place(in: SkinInput) -> @builtin(position) vec4f {{
            return mat4x4f({numbers}) * vec4(skin(in).position, 1.0);
        }}
        @fragment fn fill() -> @location(0) vec4f {{ return vec4(1.0); }}"
    ));
    let layout = wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[None, Some(layout)],
        ..Default::default()
    };
    let (entry_point, compilation_options) = (None, wgpu::PipelineCompilationOptions::default());
    let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&gpu.device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point,
            compilation_options: compilation_options.clone(),
            buffers: &[Some(Skinning::VERTEX_LAYOUT)],
        },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point,
            compilation_options,
            targets: &[Some(format.into())],
        }),
        multiview_mask: None,
        cache: None,
    });
    let pixels: Vec<u32> = gpu.render([width * SAMPLES, height * SAMPLES], format, |pass| {
        pass.set_pipeline(&pipeline);
        draw(pass);
    });
    let mut covered = vec![false; (width * height) as usize];
    for (sample, _) in (0..).zip(pixels).filter(|&(_, color)| color != 0) {
        let (x, y) = (sample % (width * SAMPLES), sample / (width * SAMPLES));
        covered[(y / SAMPLES * width + x / SAMPLES) as usize] = true;
    }
    covered
}

/// How many pixels of one picture are covered, with none of the other's within `reach`.
fn strays(ours: &[bool], theirs: &[bool], reach: i32) -> usize {
    let [width, height] = SIZE.map(|side| side as i32);
    let is_near = |pixel: i32| {
        let around = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y)));
        around.filter(|(x, y)| x * x + y * y <= reach * reach).any(|(x, y)| {
            let (x, y) = (pixel % width + x, pixel / width + y);
            // What is off the picture might be covered.
            !(0..width).contains(&x)
                || !(0..height).contains(&y)
                || theirs[(y * width + x) as usize]
        })
    };
    (0..).zip(ours).filter(|&(pixel, &covered)| covered && !is_near(pixel)).count()
}

#[test]
fn silhouettes_stay_within_the_allowed_pixels_of_the_whole_meshes() {
    HERO.with_model(|model| {
        let (gpu, mut pose) = (&*DEFAULT, skin_runtime::Pose::new(model.skeleton()));
        let mut stage = Stage::new(gpu, model, Blending::Linear);
        let mut characters = Characters::new(&gpu.skinning, model.skeleton());
        // They stand apart on the screen, from its left edge to its right, and ever further off.
        for index in 0..24 {
            let depth = 6.0 * 1.08_f32.powi(index as i32);
            let place =
                Vec3::new((index % 8) as f32 * 0.28 - 0.98, (index / 8) as f32 * 0.36 - 0.52, -1.0)
                    * depth;
            let rotation = Quat::from_rotation_y(index as f32).into();
            let placement = Transform { rotation, ..Transform::from_translation(place.into()) };
            let clip = index % model.clips().len();
            pose.sample(model.clips()[clip], 0.2);
            characters.push(&pose, placement);
            stage.crowd.insert(Resident::new(placement, stage.clips[clip], 0.2));
        }
        characters.upload();
        let view = view(camera()).with_max_error(PIXELS as f32);
        stage.update(&[view]);

        let whole = silhouette(
            |source| gpu.skinning.shader(source),
            gpu.skinning.bind_group_layout(),
            |pass| {
                stage.meshes.iter().for_each(|mesh| characters.draw(pass, mesh));
            },
        );
        let culled = silhouette(
            |source| gpu.culling.shader(source),
            gpu.culling.bind_group_layout(),
            |pass| {
                stage.meshes.iter().for_each(|mesh| stage.crowd.draw(pass, 0, mesh));
            },
        );
        let triangles: usize = model.meshes().iter().map(|mesh| mesh.indices().len() / 3).sum();
        assert!(stage.crowd.count(&view).triangles < triangles as u64 * 24 / 5);
        assert!(strays(&whole, &culled, 0) > 100, "the pictures are blank, or the same");
        // Rounding to whole pixels adds one more.
        assert_eq!(
            [strays(&whole, &culled, PIXELS + 1), strays(&culled, &whole, PIXELS + 1)],
            [0; 2]
        );
    });
}
