//! The GLSL skins as the CPU does. It has no harness, since a window needs the main thread.

#[path = "../src/skinned.rs"]
mod skinned;

use macroquad::miniquad::{ShaderMeta, ShaderSource, UniformBlockLayout};
use macroquad::prelude::*;
use skin_runtime::{BoneMatrix, Model, Pose, SkinnedVertex};

fn main() {
    macroquad::Window::new("test", async {
        every_version_compiles();
        // The worm has morphs, eight influences, and bones that stretch and shear.
        for file in ["../assets/hero.toml", "../../tests/fixtures/format-1/worm.toml"] {
            let model = headerify::Config::new(file).bake().unwrap().leak();
            let mut skinned = skinned::Skinned::new(&model).unwrap();
            for clip in model.clips().iter().filter(|clip| !clip.is_additive()) {
                let mut pose = Pose::new(model.skeleton());
                pose.sample(clip, clip.duration() * 0.4);
                compare(&model, &mut skinned, &pose, clip.name()).await;
            }
        }
    });
}

fn every_version_compiles() {
    for (version, fragment) in [
        ("100", "void main() { gl_FragColor = vec4(1.0); }"),
        ("300 es", "out lowp vec4 color; void main() { color = vec4(1.0); }"),
        ("330", "out vec4 color; void main() { color = vec4(1.0); }"),
    ] {
        let main =
            "void main() { gl_Position = skin_tangent(skin_matrix(vec4(0), vec4(1)), vec4(1)); }";
        let vertex = &format!("#version {version}\n{}{main}", skin_runtime::gpu::skin_glsl(2));
        let fragment = &format!("#version {version}\n{fragment}");
        let meta = ShaderMeta { images: vec![], uniforms: UniformBlockLayout { uniforms: vec![] } };
        #[allow(unsafe_code, reason = "macroquad gives its context in no other way")]
        // SAFETY: nothing else uses the context meanwhile.
        let gl = unsafe { get_internal_gl() }.quad_context;
        gl.new_shader(ShaderSource::Glsl { vertex, fragment }, meta).expect(version);
    }
}

/// Compares the pixels that the shader covers with those of triangles that the CPU skinned.
async fn compare(model: &Model<'_>, skinned: &mut skinned::Skinned, pose: &Pose<'_>, clip: &str) {
    let mut bones = vec![BoneMatrix::IDENTITY; model.skeleton().bone_count()];
    pose.bone_matrices(&mut bones);
    let placement = Mat4::from_translation(vec3(1.0, 2.0, 3.0)) * Mat4::from_rotation_y(0.7);
    let bounds = model.skeleton().bounds(&bones);
    let (min, max) = (Vec3::from(bounds.min), Vec3::from(bounds.max));
    let target = placement.transform_point3((min + max) / 2.0);
    let position = target + vec3(0.3, 0.4, 1.2) * min.distance(max);
    let camera = Camera3D { position, target, up: Vec3::Y, ..Default::default() };

    let by_gpu = covered(&camera, || skinned.draw(pose, placement)).await;
    let by_cpu = covered(&camera, || {
        for mesh in model.meshes() {
            let mut vertices = vec![SkinnedVertex::default(); mesh.vertex_count()];
            mesh.skin(&bones, pose.morph_weights(), &mut vertices);
            let corner = |index: u32| {
                let at = placement.transform_point3(vertices[index as usize].position.into());
                Vertex::new(at.x, at.y, at.z, 0.0, 0.0, WHITE)
            };
            for triangle in mesh.indices().iter().map(corner).collect::<Vec<_>>().chunks(3) {
                draw_mesh(&Mesh {
                    vertices: triangle.into(),
                    indices: vec![0, 1, 2],
                    texture: None,
                });
            }
        }
    })
    .await;

    let area = by_cpu.iter().filter(|&&covered| covered).count();
    let wrong = by_cpu.iter().zip(&by_gpu).filter(|(cpu, gpu)| cpu != gpu).count();
    println!("{clip}: {wrong} of {area} pixels differ");
    assert!(area > 2000 && wrong * 500 < area, "{clip}");
}

async fn covered(camera: &Camera3D, draw: impl FnOnce()) -> Vec<bool> {
    next_frame().await;
    clear_background(Color::from_rgba(255, 0, 255, 255));
    set_camera(camera);
    draw();
    get_screen_data().get_image_data().iter().map(|pixel| pixel[..3] != [255, 0, 255]).collect()
}
