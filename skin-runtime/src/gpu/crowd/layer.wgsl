// Combines a character's clips, as `pose/sample.rs`, `pose/layer.rs` and `pose/mix.rs` do.

// One clip's part in a character. It is unused if its weight is 0.
struct Play {
    moment: Moment,
    clip: u32,
    additive: u32,
    weight: f32,
    mask_at: u32,
    lanes_at: u32,
}

// The rest pose, which only an additive first clip needs; that clip; and three layers.
const PLAYS = 5u;

var<workgroup> plays: array<Play, BATCH * PLAYS>;

struct Local {
    rotation: vec4f,
    translation: vec3f,
    scale: vec3f,
    shear: vec3f,
}

// The first play in use sets the pose, and the others are layered over it.
fn first_play(character: u32) -> u32 {
    return character * PLAYS + select(1u, 0u, plays[character * PLAYS].weight > 0.0);
}

fn find_play(member: u32, slot: u32) -> Play {
    var clip = members[member].clip_and_allowed_error & 0xffffu;
    var time = members[member].time;
    var weight = 1.0;
    var mask = 0u;
    if slot == 0u {
        weight = f32(words[clip * 3u + 1u]);
        clip = REST;
        time = 0.0;
    } else if slot > 1u {
        let layer = members[member].layers[slot - 2u];
        clip = layer.clip_and_mask & 0xffffu;
        mask = layer.clip_and_mask >> 16u;
        time = layer.time;
        weight = layer.weight;
    }
    if weight == 0.0 {
        return Play();
    }
    let moment = find_moment(words[clip * 3u], time);
    return Play(moment, clip, words[clip * 3u + 1u], weight, MASKS_AT + mask * JOINTS, words[clip * 3u + 2u]);
}

// A prop that the clip lacks is at rest.
fn sample_joint(play: Play, own_joint: u32) -> Local {
    var moment = play.moment;
    var joint = own_joint;
    if REMAPS == 1u && play.lanes_at != 0u {
        joint = words[play.lanes_at + own_joint];
        if joint == NONE && play.additive == 1u {
            return Local(vec4(0.0, 0.0, 0.0, 1.0), vec3(0.0), vec3(1.0), vec3(0.0));
        } else if joint == NONE {
            moment = find_moment(words[REST * 3u], 0.0);
            joint = own_joint;
        }
    }
    var local = Local(
        normalize(sample_channel(moment, joint, ROTATION, vec4(0.0, 0.0, 0.0, 1.0))),
        sample_channel(moment, joint, TRANSLATION, vec4(0.0)).xyz,
        sample_channel(moment, joint, SCALE, vec4(1.0)).xyz,
        vec3(0.0),
    );
    if SHEARED == 1u {
        local.shear = sample_channel(moment, joint, SHEAR, vec4(0.0)).xyz;
    }
    return local;
}

fn mix_joints(old: Local, next: Local, weight: f32) -> Local {
    let nearer = weight * skin_sign(dot(old.rotation, next.rotation));
    let keep = 1.0 - weight;
    return Local(
        normalize(old.rotation * keep + next.rotation * nearer),
        old.translation * keep + next.translation * weight,
        old.scale * keep + next.scale * weight,
        old.shear * keep + next.shear * weight,
    );
}

fn add_joints(old: Local, delta: Local, weight: f32) -> Local {
    let nearer = weight * skin_sign(delta.rotation.w);
    let rotation = delta.rotation * nearer + vec4(0.0, 0.0, 0.0, 1.0 - weight);
    return Local(
        normalize(skin_quat_product(old.rotation, rotation)),
        old.translation + delta.translation * weight,
        old.scale * ((delta.scale - 1.0) * weight + 1.0),
        old.shear + delta.shear * weight,
    );
}

// A joint's local matrix. `character` is an index within the workgroup.
fn local_matrix(character: u32, joint: u32) -> mat3x4f {
    let first = first_play(character);
    var local = sample_joint(plays[first], joint);
    for (var slot = first + 1u; slot < (character + 1u) * PLAYS; slot++) {
        let play = plays[slot];
        if play.weight == 0.0 {
            break;
        }
        let weight = play.weight * float(play.mask_at + joint);
        if weight > 0.0 {
            let next = sample_joint(play, joint);
            if play.additive == 0u {
                local = mix_joints(local, next, weight);
            } else {
                local = add_joints(local, next, weight);
            }
        }
    }
    if SHEARED == 0u {
        return skin_compose(local.translation, local.rotation, local.scale);
    }
    let triangle = mat3x4(
        vec4(local.scale.x, local.shear.xy, 0.0),
        vec4(0.0, local.scale.y, local.shear.z, 0.0),
        vec4(0.0, 0.0, local.scale.z, 0.0),
    );
    return skin_product(skin_compose(local.translation, local.rotation, vec3(1.0)), triangle);
}

// A clip blends the curves that it animates under any mask. Under the first mask, which is the
// whole body, it also blends the others towards their defaults. A record stores a curve that is not
// a morph as the difference from its default.
fn curve_value(character: u32, curve: u32) -> f32 {
    if curve >= CURVES {
        return 0.0;
    }
    let at_rest = float(CURVE_DEFAULTS_AT + curve);
    var value = at_rest;
    for (var slot = first_play(character); slot < (character + 1u) * PLAYS; slot++) {
        let play = plays[slot];
        let track = words[CURVE_TRACKS_AT + play.clip * CURVES + curve];
        if play.weight > 0.0 && track != NONE {
            let keep = select(1.0, 1.0 - play.weight, play.additive == 0u);
            value = value * keep + sample_curve(play.moment, track) * play.weight;
        } else if play.additive == 0u && play.mask_at == MASKS_AT {
            value = mix(value, at_rest, play.weight);
        }
    }
    return select(value, value - at_rest, curve >= MORPHS);
}
