//! Posing a crowd, against a copy of as many bytes as it writes.

use skin_runtime::wgpu_31::{Crowd, Library, Member};
use skin_runtime::{Mask, Model, Transform};
use wgpu::BufferUsages;

use crate::timer::{Timer, buffer};

pub fn measure(timer: &Timer, model: &Model<'_>, count: usize) {
    let skeleton = model.skeleton();
    let mut library = Library::new(skeleton);
    let clips: Vec<_> = model.clips().iter().map(|clip| library.add_clip(clip)).collect();
    let upper_body = library.add_mask(&skeleton.joint("Spine1").map_or(Mask::ALL, Mask::subtree));
    let mut crowd = Crowd::new(&timer.skinning, library);

    // Neighbours play different clips at unrelated times.
    let mut random = fastrand::Rng::with_seed(1);
    let mut play = || {
        let clip = clips[random.usize(..clips.len())];
        (clip, random.f32() * clip.duration())
    };
    let plays: Vec<_> = (0..count).map(|_| [play(), play(), play()]).collect();
    let members = |fade, layer| {
        let member = |&[a, b, c]: &[(_, _); 3]| {
            Member::new(Transform::IDENTITY, a.0, a.1)
                .blend(b.0, b.1, fade)
                .layer(c.0, c.1, upper_body, layer)
        };
        plays.iter().map(member).collect::<Vec<_>>()
    };

    let input = count * size_of::<Member>();
    let output =
        count * (48 * (1 + skeleton.bone_count()) + 16 * skeleton.morphs().len().div_ceil(4));
    let mut copy = copier(timer, output, BufferUsages::STORAGE);
    let mut upload = copier(timer, input, BufferUsages::MAP_WRITE);
    println!(
        "\nPosing {count} characters of {} joints, each at its own time",
        skeleton.joint_count()
    );
    println!(
        "{:.1} MB are uploaded, and {:.1} MB written",
        input as f64 / 1e6,
        output as f64 / 1e6
    );
    println!(
        "{:<20}{:>12}{:>12}{:>8}{:>16}{:>16}",
        "", "posing", "copy", "ratio", "upload, CPU", "upload, GPU"
    );
    for (name, fade, layer) in
        [("one clip", 0.0, 0.0), ("and a layer", 0.0, 0.8), ("and a fade", 0.4, 0.8)]
    {
        let members = members(fade, layer);
        let [pose, copy, upload] =
            timer.compare([&mut |encoder| crowd.update(encoder, &members), &mut copy, &mut upload]);
        println!(
            "{name:<20}{:>9.3} ms{:>9.3} ms{:>8.2}{:>13.3} ms{:>13.3} ms",
            pose.gpu,
            copy.gpu,
            pose.gpu / copy.gpu,
            pose.cpu,
            upload.gpu,
        );
    }
    println!("Target, with a layer and a fade: a ratio of at most 2 on a real GPU.");
}

/// Copies `bytes` to device memory, from buffers with `usage`.
fn copier(
    timer: &Timer,
    bytes: usize,
    usage: BufferUsages,
) -> impl FnMut(&mut wgpu::CommandEncoder) {
    let most = timer.device.limits().max_storage_buffer_binding_size as usize;
    let pair = |start| {
        [usage, BufferUsages::COPY_DST]
            .map(|usage| buffer(&timer.device, most.min(bytes - start), usage))
    };
    let pairs: Vec<_> = (0..bytes).step_by(most).map(pair).collect();
    move |encoder| {
        pairs.iter().for_each(|[from, to]| encoder.copy_buffer_to_buffer(from, 0, to, 0, None))
    }
}
