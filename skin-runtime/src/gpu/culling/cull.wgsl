// Three passes. `shaders.rs` describes `work`, and `lists.rs` the lists. A band lists its members in the order of
// their indices, so that blended members are drawn in the same order in every frame.
//
// 1. `classify` finds a member's band in each view, and its rank among its workgroup's in that band. A member that
//    shows in any view takes a slot, and its clips' times and weights are written there.
// 2. `sum` turns the workgroups' counts for each view and band into their starts in that band.
// 3. `list` sums the bands' counts into their starts, and writes each member's entries, the lists'
//    header, and the indirect commands.

struct Play {
    time: f32,
    speed: f32,
    duration: f32,
    cycles: u32,
    weight: f32,
    weight_rate: f32,
    clip_and_mask: u32,
    flags: u32,
}

const LOOPS = 2u;
const REPLACES = 4u;

struct State {
    placement: array<vec4f, 3>,
    centre: vec3f,
    stretch: f32,
    half_size: vec3f,
    // 0 for a member that was removed.
    library: u32,
    velocity: vec3f,
    padding: u32,
    whole_seconds: u32,
    fraction: f32,
    more_padding: vec2u,
    plays: array<Play, 4>,
}

// These two are as in `pose.wgsl`.
struct Layer {
    weight: f32,
    time: f32,
    clip_and_mask: u32,
}

struct Member {
    placement: array<vec4f, 3>,
    library: u32,
    time: f32,
    clip_and_allowed_error: u32,
    layers: array<Layer, 3>,
}

const HIDDEN = 0xffffffffu;
const SHOWN_AT = 3u;
const COUNTS_AT = 4u;
const DRAW = 8u;

@group(0) @binding(2) var<storage> states: array<State>;
@group(0) @binding(3) var<storage, read_write> work: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> members: array<Member>;
@group(0) @binding(5) var<storage, read_write> lists: array<u32>;

fn draw_at(view: u32, draw: u32) -> u32 {
    return COUNTS_AT + chunk.views * BANDS + (view * chunk.draws + draw) * DRAW;
}

// The offset of a workgroup's count of members in a band, which `sum` replaces by their start in
// it.
fn tally_at(group: u32, view: u32, band: u32) -> u32 {
    return draw_at(chunk.views, 0u) + group * (chunk.views * BANDS + WORKGROUP * (1u + chunk.views)) + view * BANDS + band;
}

// The offset of a member's slot, which its band and rank in each view follow.
fn ranks_at(member: u32) -> u32 {
    return tally_at(member / WORKGROUP, chunk.views, 0u) + member % WORKGROUP * (1u + chunk.views);
}

fn member_count() -> u32 {
    return min(chunk.members, frame.member_count - chunk.first_member);
}

fn is_member(member: u32) -> bool {
    return member < member_count();
}

fn is_inside(plane: vec4f, centre: vec3f, half_size: vec3f) -> bool {
    return dot(plane, vec4(centre, 1.0)) + dot(abs(plane.xyz), half_size) >= 0.0;
}

// As `View::allowed_in_world`, but negative for a box outside the frustum.
fn allowed_error(view: View, centre: vec3f, half_size: vec3f) -> f32 {
    let shows = is_inside(view.w + view.x, centre, half_size) && is_inside(view.w - view.x, centre, half_size)
        && is_inside(view.w + view.y, centre, half_size) && is_inside(view.w - view.y, centre, half_size)
        && is_inside(view.z, centre, half_size) && is_inside(view.w - view.z, centre, half_size);
    if !shows {
        return -1.0;
    }
    let middle = vec4(centre, 1.0) * mat3x4(view.x, view.y, view.w);
    let spread = half_size * mat3x3(abs(view.x.xyz), abs(view.y.xyz), abs(view.w.xyz));
    let box_min = middle - spread;
    let box_max = middle + spread;
    if box_min.z <= 0.0 {
        return 0.0;
    }
    let low = max(min(box_min.xy / box_min.z, box_min.xy / box_max.z), vec2(-1.0));
    let high = min(max(box_max.xy / box_min.z, box_max.xy / box_max.z), vec2(1.0));
    var magnification = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let ndc = select(low, high, (vec2(corner) & vec2(1u, 2u)) != vec2(0u));
        let across = (view.x.xyz - view.w.xyz * ndc.x) * view.half_size.x;
        let up = (view.y.xyz - view.w.xyz * ndc.y) * view.half_size.y;
        let a = dot(across, across);
        let b = dot(up, up);
        magnification = max(magnification, sqrt((a + b) / 2.0 + length(vec2((a - b) / 2.0, dot(across, up)))));
    }
    return view.max_error * box_min.z / magnification;
}

fn band_of(allowed: f32) -> u32 {
    var band = 0u;
    for (var i = 0u; i < frame.error_count; i += 4u) {
        let is_used = i + vec4(0u, 1u, 2u, 3u) < vec4(frame.error_count);
        let is_allowed = vec4u(frame.errors[i / 4u] <= vec4(allowed)) * vec4u(is_used);
        band += is_allowed.x + is_allowed.y + is_allowed.z + is_allowed.w;
    }
    return band;
}

// As `Play::after`.
fn time_after(play: Play, whole_seconds: u32, fraction: f32) -> f32 {
    var time = play.time + play.speed * (f32(whole_seconds) + fraction);
    if (play.flags & LOOPS) != 0u {
        let loops = f32(play.cycles * whole_seconds) / 4294967296.0;
        time = play.time + loops * play.duration + play.speed * fraction;
        time -= floor(time / play.duration) * play.duration;
    }
    return clamp(time, 0.0, play.duration);
}

// As `Resident::after` and then `Resident::to_member`.
fn write_member(slot: u32, member: u32, whole_seconds: u32, fraction: f32, moved: vec3f, allowed: f32) {
    members[slot].placement[0] = states[member].placement[0] + vec4(0.0, 0.0, 0.0, moved.x);
    members[slot].placement[1] = states[member].placement[1] + vec4(0.0, 0.0, 0.0, moved.y);
    members[slot].placement[2] = states[member].placement[2] + vec4(0.0, 0.0, 0.0, moved.z);
    var layers = 0u;
    for (var i = 0u; i < 4u; i++) {
        let play = states[member].plays[i];
        let weight = saturate(play.weight + play.weight_rate * (f32(whole_seconds) + fraction));
        let time = time_after(play, whole_seconds, fraction);
        if i == 0u || ((play.flags & REPLACES) != 0u && weight == 1.0) {
            members[slot].time = time;
            members[slot].clip_and_allowed_error = (play.clip_and_mask & 0xffffu) | (bitcast<u32>(allowed) & 0x7fff0000u);
            layers = 0u;
        } else if weight > 0.0 {
            members[slot].layers[layers] = Layer(weight, time, play.clip_and_mask);
            layers++;
        }
    }
    for (; layers < 3u; layers++) {
        members[slot].layers[layers] = Layer();
    }
}

// For each band, a bit for each thread whose member is in it.
var<workgroup> in_band: array<atomic<u32>, BANDS * 2u>;

// How many of the workgroup's first `threads` members are in a band.
fn count_in(band: u32, threads: u32) -> u32 {
    let bits = vec2(atomicLoad(&in_band[band * 2u]), atomicLoad(&in_band[band * 2u + 1u]));
    return countOneBits(extractBits(bits.x, 0u, min(threads, 32u))) + countOneBits(extractBits(bits.y, 0u, max(threads, 32u) - 32u));
}

@compute @workgroup_size(WORKGROUP)
fn classify(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    // Threads past the last member still meet the barriers.
    let member = min(id.x, member_count() - 1u);
    let is_present = is_member(id.x) && states[member].library != 0u;
    let whole_seconds = frame.whole_seconds - states[member].whole_seconds;
    let fraction = frame.fraction - states[member].fraction;
    let moved = states[member].velocity * (f32(whole_seconds) + fraction);
    let centre = states[member].centre + moved;
    let half_size = states[member].half_size + (abs(centre) + abs(moved)) * 1e-6;

    var shows = false;
    var least_allowed = 1e30;
    for (var view = 0u; view < frame.view_count; view++) {
        atomicStore(&in_band[thread], 0u);
        workgroupBarrier();
        let allowed = allowed_error(frame.views[view], centre, half_size);
        var band = HIDDEN;
        if allowed >= 0.0 && is_present {
            let own = allowed / max(states[member].stretch, 1e-30);
            band = band_of(own);
            least_allowed = min(least_allowed, own);
            atomicOr(&in_band[band * 2u + thread / 32u], 1u << (thread % 32u));
            shows = true;
        }
        workgroupBarrier();
        var band_and_rank = HIDDEN;
        if band != HIDDEN {
            band_and_rank = (band << 16u) | count_in(band, thread);
        }
        atomicStore(&work[ranks_at(id.x) + 1u + view], band_and_rank);
        if thread < BANDS {
            atomicStore(&work[tally_at(id.x / WORKGROUP, view, thread)], count_in(thread, WORKGROUP));
        }
        workgroupBarrier();
    }
    if shows {
        let slot = atomicAdd(&work[SHOWN_AT], 1u);
        atomicStore(&work[ranks_at(member)], slot);
        write_member(slot, member, whole_seconds, fraction, moved, least_allowed);
    }
}

@compute @workgroup_size(MAX_VIEWS * BANDS)
fn sum(@builtin(local_invocation_index) thread: u32) {
    if thread < frame.view_count * BANDS {
        var start = 0u;
        for (var group = 0u; group * WORKGROUP < member_count(); group++) {
            start += atomicExchange(&work[tally_at(group, 0u, thread)], start);
        }
        atomicStore(&work[COUNTS_AT + thread], start);
    }
}

// For each view and band, its offset in the lists; and then the end of the last band.
var<workgroup> starts: array<u32, MAX_VIEWS * (BANDS + 1u)>;

fn start_of(view: u32, band: u32) -> u32 {
    return starts[view * (BANDS + 1u) + band];
}

fn write_commands(thread: u32) {
    for (var i = thread; i < frame.view_count * BANDS; i += WORKGROUP) {
        lists[i] = start_of(i / BANDS, i % BANDS);
    }
    for (var i = thread; i < frame.view_count * chunk.draws; i += WORKGROUP) {
        let view = i / chunk.draws;
        let at = draw_at(view, i % chunk.draws);
        let count = start_of(view, atomicLoad(&work[at + 6u])) - start_of(view, atomicLoad(&work[at + 5u]));
        atomicStore(&work[at + 1u], count);
    }
    if thread == 0u {
        atomicStore(&work[0], (atomicLoad(&work[SHOWN_AT]) + chunk.batch - 1u) / chunk.batch);
        atomicStore(&work[1], 1u);
        atomicStore(&work[2], 1u);
    }
}

@compute @workgroup_size(WORKGROUP)
fn list(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    if thread < frame.view_count {
        var start = chunk.views * BANDS + thread * chunk.members;
        for (var band = 0u; band < BANDS; band++) {
            starts[thread * (BANDS + 1u) + band] = start;
            start += atomicLoad(&work[COUNTS_AT + thread * BANDS + band]);
        }
        starts[thread * (BANDS + 1u) + BANDS] = start;
    }
    workgroupBarrier();

    let member = id.x;
    if member < WORKGROUP {
        write_commands(thread);
    }
    if !is_member(member) {
        return;
    }
    let entry = (atomicLoad(&work[ranks_at(member)]) << 16u) | member;
    for (var view = 0u; view < frame.view_count; view++) {
        let band_and_rank = atomicLoad(&work[ranks_at(member) + 1u + view]);
        if band_and_rank != HIDDEN {
            let band = band_and_rank >> 16u;
            lists[start_of(view, band) + atomicLoad(&work[tally_at(member / WORKGROUP, view, band)]) + (band_and_rank & 0xffffu)] = entry;
        }
    }
}
