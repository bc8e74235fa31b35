//! Effects, and how faces are bound to them.

use headerify::WarningKind;

use crate::support::*;

fn color(slot: &str, value: &str) -> String {
    element(slot, element("color", value))
}

fn float(slot: &str, value: f64) -> String {
    element(slot, element("float", value))
}

#[test]
fn phong_and_blinn_give_every_colour() {
    let slots = [
        color("emission", "0.1 0.2 0.3 1"),
        color("ambient", "0.4 0.5 0.6 1"),
        color("diffuse", "0.7 0.8 0.9 1"),
        color("specular", "1 0.5 0"),
        float("shininess", 20.0),
    ];
    for tag in ["phong", "blinn"] {
        with_material(&bake(painted(&shader(tag, &slots.concat())).text()), |m| {
            assert_eq!([m.emission(), m.ambient()], [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6]]);
            assert_eq!([m.diffuse(), m.specular()], [[0.7, 0.8, 0.9], [1.0, 0.5, 0.0]]);
            assert_eq!((m.name(), m.shininess(), m.opacity()), ("paint", 20.0, 1.0));
            assert!(!m.double_sided() && m.diffuse_map().is_none());
        });
    }
}

#[test]
fn lambert_is_matt_and_constant_is_unlit() {
    let colors = |tag, slot| {
        let baked = bake(painted(&shader(tag, &color(slot, "1 0 0 1"))).text());
        with_material(&baked, |m| [m.diffuse(), m.specular(), m.emission()])
    };
    let (red, black) = ([1.0, 0.0, 0.0], [0.0; 3]);
    assert_eq!(colors("lambert", "diffuse"), [red, black, black]);
    assert_eq!(colors("constant", "emission"), [black, black, red]);
}

#[test]
fn a_colour_comes_from_a_parameter_that_the_material_may_set() {
    let parameter = r#"<newparam sid="tint"><float4>0 1 0 1</float4></newparam>"#.to_owned();
    let text =
        painted(&(parameter + &shader("phong", r#"<diffuse><param ref="tint"/></diffuse>"#)))
            .text();
    assert_eq!(with_material(&bake(&text), |m| m.diffuse()), [0.0, 1.0, 0.0]);
    let set = r#"<setparam ref="tint"><float4>0 0 1 1</float4></setparam></instance_effect>"#;
    assert_eq!(
        with_material(&bake(text.edit("</instance_effect>", set)), |m| m.diffuse()),
        [0.0, 0.0, 1.0]
    );
}

fn transparent(mode: &str, value: &str, factor: f64) -> Dae {
    let slot = color("transparent", value)
        .edit("<transparent", &format!(r#"<transparent opaque="{mode}""#));
    painted(&shader("phong", &(slot + &float("transparency", factor))))
}

#[test]
fn opacity_follows_the_mode() {
    for (mode, wanted) in [("A_ONE", 0.25), ("A_ZERO", 0.75), ("RGB_ONE", 0.1), ("RGB_ZERO", 0.9)] {
        let opacity =
            with_material(&bake(transparent(mode, "0.2 0.2 0.2 0.5", 0.5).text()), |m| m.opacity());
        assert!((opacity - wanted).abs() < 1e-6, "{mode}: {opacity}");
    }
}

#[test]
fn an_opaque_model_never_vanishes() {
    for dae in [transparent("A_ONE", "1 1 1 1", 0.0), transparent("RGB_ZERO", "1 1 1 1", 1.0)] {
        let baked = bake_warned(dae.text(), WarningKind::InvisibleMaterial);
        assert_eq!(with_material(&baked, |m| m.opacity()), 1.0);
    }
    for factor in [0.0, 1.0] {
        let baked = bake(painted(&shader("phong", &float("transparency", factor))).text());
        assert_eq!(with_material(&baked, |m| m.opacity()), 1.0);
    }
}

#[test]
fn old_exporters_write_transparency_the_other_way_round() {
    for (tool, wanted) in [
        ("Google SketchUp 6.4", 0.75),
        ("FBX COLLADA exporter", 0.75),
        ("Google SketchUp 8.0", 0.25),
    ] {
        let dae = Dae { asset: authored_by(tool), ..transparent("A_ONE", "1 1 1 1", 0.25) };
        let baked = bake(dae.text().edit(r#" opaque="A_ONE""#, ""));
        assert_eq!(with_material(&baked, |m| m.opacity()), wanted);
    }
}

#[test]
fn an_extra_of_the_effect_material_or_geometry_makes_it_double_sided() {
    let extra =
        r#"<extra><technique profile="MAYA"><double_sided>1</double_sided></technique></extra>"#;
    for end in ["</profile_COMMON>", "</effect>", "</material>", "</geometry>"] {
        let text = painted(&shader("phong", "")).text().edit(end, &format!("{extra}{end}"));
        assert!(with_material(&bake(&text), |m| m.double_sided()), "{end}");
        assert!(!with_material(&bake(text.edit("sided>1", "sided>0")), |m| m.double_sided()));
    }
}

#[test]
fn each_material_has_one_submesh() {
    let mut dae = painted(&shader("phong", ""));
    let face = |symbol: &str| {
        faces("triangles", "<p>0 1 2</p>")
            .edit("<triangles", &format!(r#"<triangles material="{symbol}""#))
    };
    dae.geometries =
        geometry("shape", &TRIANGLE, &["slot", "rust", "slot", "unbound"].map(face).concat());
    dae.materials += &dae.materials.edit("paint", "rust");
    bake_warned(dae.text(), WarningKind::DoubledTriangles).with_model(|model| {
        let parts = model.meshes()[0].submeshes().iter();
        let parts: Vec<_> = parts.map(|part| (part.material().name(), part.indices())).collect();
        assert_eq!(parts, [("paint", 0..6), ("rust", 6..9), ("default", 9..12)]);
    });
}

#[test]
fn instances_of_one_geometry_have_their_own_materials() {
    let mut dae = painted(&shader("phong", ""));
    dae.materials += &dae.materials.edit("paint", "rust");
    dae.scene += &dae.scene.edit("paint", "rust");
    bake(dae.text()).with_model(|model| {
        let names = model.meshes().iter().map(|mesh| mesh.submeshes()[0].material().name());
        assert!(names.eq(["paint", "rust"]));
    });
}

#[test]
fn a_missing_material_or_effect_is_grey() {
    for reference in ["#paint", "#look"] {
        let text = painted(&shader("phong", "")).text().edit(reference, "#gone");
        assert_eq!(
            with_material(&bake_warned(text, WarningKind::MissingMaterial), |m| m.diffuse()),
            [0.8; 3]
        );
    }
}
