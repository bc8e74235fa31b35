//! How Collada says that a texture wraps, tiles, cuts out and chooses its coordinates.

use skin_runtime::material::{Channel, Filter, MapKind, Shading, Wrap};

use crate::support::*;

const DATA: &str = "data:image/png;base64,iVBORw0KGgoAAf7/";

#[test]
fn a_samplers_states_are_read_and_a_material_can_override_them() {
    let states =
        "<wrap_s>MIRROR</wrap_s><wrap_t>CLAMP</wrap_t><magfilter>NEAREST</magfilter></sampler2D>";
    let text = textured(DATA).text().edit("</sampler2D>", states);
    let read = |text: &str| {
        with_material(&bake(text), |m| {
            m.map(MapKind::Diffuse).map(|map| (map.wrap(), map.mag_filter()))
        })
    };
    assert_eq!(read(&text), Some(([Wrap::MirroredRepeat, Wrap::ClampToEdge], Filter::Nearest)));
    let set = r#"<setparam ref="sampler"><sampler_states><wrap_t>WRAP</wrap_t></sampler_states></setparam></instance_effect>"#;
    assert_eq!(
        read(&text.edit("</instance_effect>", set)),
        Some(([Wrap::MirroredRepeat, Wrap::Repeat], Filter::Nearest))
    );
}

#[test]
fn mayas_placement_tiles_from_the_bottom_left() {
    let placement = element(
        "extra",
        element("technique", "<repeatU>2</repeatU><repeatV>3</repeatV><offsetU>0.5</offsetU>"),
    );
    let text = textured(DATA).text().edit(r#""UV"/>"#, &format!(r#""UV">{placement}</texture>"#));
    let uv =
        with_material(&bake(text), |m| m.map(MapKind::Diffuse).unwrap().transform_uv([0.5, 0.75]));
    assert_eq!(uv, [1.5, 0.25]);
}

#[test]
fn a_transparent_texture_is_an_opacity_map_unless_it_is_the_diffuse_one() {
    let opacity = |mode: &str, image: &str| {
        let mut dae = textured(DATA);
        dae.images +=
            r#"<image id="mask"><init_from>data:image/jpeg;base64,/9j/4AAQ</init_from></image>"#;
        let slot = format!(
            r#"</diffuse><transparent opaque="{mode}"><texture texture="{image}"/></transparent>"#
        );
        let baked = bake(dae.text().edit("</diffuse>", &slot));
        with_material(&baked, |m| {
            m.map(MapKind::Opacity).map(|map| (map.channel(), map.is_inverted()))
        })
    };
    assert_eq!(opacity("A_ONE", "mask"), Some((Channel::Rgb, false)));
    assert_eq!(opacity("RGB_ZERO", "mask"), Some((Channel::Rgb, true)));
    assert_eq!(opacity("RGB_ZERO", "picture"), None);
}

#[test]
fn each_map_reads_the_set_that_it_is_bound_to() {
    let mut dae = textured(DATA);
    let uvs = |set: usize| source(&format!("uv{set}"), &[[set as f64, 1.0]; 3]);
    let input =
        |set| format!(r##"<input semantic="TEXCOORD" source="#uv{set}" offset="0" set="{set}"/>"##);
    dae.geometries =
        (dae.geometries.edit("<vertices ", &([0, 1, 2].map(uvs).concat() + "<vertices ")))
            .edit("<p>", &([0, 1, 2].map(input).concat() + "<p>"));
    let bind = |name, set| format!(r#"<bind_vertex_input semantic="{name}" input_set="{set}"/>"#);
    let text = dae
        .text()
        .edit("</instance_material>", &(bind("UV", 2) + &bind("GLOW", 1) + "</instance_material>"));
    let glow = r#"<emission><texture texture="sampler" texcoord="GLOW"/></emission><diffuse>"#;
    let baked = bake(text.edit("<diffuse>", glow));
    assert_eq!(corners(&baked, REST)[0].uv, [2.0, 0.0]);
    baked.with_model(|model| assert_eq!(model.meshes()[0].second_uvs().unwrap()[0], [1.0, 0.0]));
    assert_eq!(with_material(&baked, |m| m.map(MapKind::Emission).unwrap().uv_set()), 1);
    // With no diffuse map, the first map's set comes first.
    assert_eq!(corners(&bake(text.edit("diffuse>", "emission>")), REST)[0].uv, [2.0, 0.0]);
}

#[test]
fn a_constant_effect_is_unlit_and_scenekit_keeps_its_colour_in_an_extra() {
    let extra = element(
        "extra",
        element("technique", "<constant_diffuse><color>1 0.5 0 1</color></constant_diffuse>"),
    );
    for profile in [
        shader("constant", "<emission><color>1 0.5 0 1</color></emission>"),
        element("technique", format!("<constant/>{extra}")),
    ] {
        with_material(&bake(painted(&profile).text()), |m| {
            assert_eq!(
                (m.shading(), m.base_color(), m.emission()),
                (Shading::Unlit, [1.0, 0.5, 0.0], [1.0, 0.5, 0.0])
            );
        });
    }
}

#[test]
fn a_parameter_is_the_nearest_of_its_name() {
    let parameter =
        |color| format!(r#"<newparam sid="tint"><float4>{color} 1</float4></newparam>"#);
    let profile =
        parameter("0 1 0") + &shader("phong", r#"<diffuse><param ref="tint"/></diffuse>"#);
    let other = element("profile_GLSL", parameter("1 0 0")) + "<profile_COMMON>";
    let baked = bake(painted(&profile).text().edit("<profile_COMMON>", &other));
    assert_eq!(with_material(&baked, |m| m.diffuse()), [0.0, 1.0, 0.0]);
}

#[test]
fn a_material_can_give_a_sampler_its_image() {
    let set =
        r##"<setparam ref="sampler"><sampler_image url="#picture"/></setparam></instance_effect>"##;
    let text =
        textured(DATA).text().edit("<source>surface</source>", "").edit("</instance_effect>", set);
    assert_eq!(diffuse_map(&bake(text)).1.as_deref(), Some(PICTURE));
}
