//! The alpha mode of a material whose file states none.

use headerify::{Baked, Config};
use skin_runtime::material::{AlphaMode, Channel, MapKind};

use crate::support::*;

/// A square that shows the image from U = 0 to `reach`, with these colours at its left and right corners.
fn card(
    image: &[u8],
    reach: f64,
    colors: Option<[[f64; 4]; 2]>,
    edit: impl Fn(String) -> String,
) -> Baked {
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let mut sources = source("uvs", &corners.map(|[u, v]| [u * reach, v]));
    let mut inputs = format!("{VERTEX_INPUT}{}", shared_input("TEXCOORD", "uvs", 0));
    if let Some(colors) = colors {
        sources += &source("colors", &corners.map(|[u, _]| colors[u as usize]));
        inputs += &shared_input("COLOR", "colors", 0);
    }
    let faces =
        format!(r#"{sources}<triangles material="slot">{inputs}<p>0 1 2 0 2 3</p></triangles>"#);
    let dae = Dae {
        geometries: geometry("shape", &corners.map(|[u, v]| [u, v, 0.0]), &faces),
        ..textured("skin.png")
    };
    let folder = Folder::new();
    folder.write("skin.png", image);
    try_bake(&Config::new(folder.write("card.dae", edit(dae.text()))).deny_warnings(true)).unwrap()
}

fn with_alphas(alphas: &[u8]) -> Vec<u8> {
    row_of(&alphas.iter().map(|&alpha| [255, 255, 255, alpha]).collect::<Vec<_>>())
}

fn mode(baked: &Baked) -> AlphaMode {
    with_material(baked, |material| material.alpha_mode())
}

#[test]
fn the_texels_that_show_decide() {
    for (alphas, reach, wanted) in [
        (&[255, 255][..], 1.0, AlphaMode::Opaque),
        (&[0, 0], 1.0, AlphaMode::Opaque),
        (&[255, 0], 1.0, AlphaMode::Mask),
        (&[255, 255, 255, 255, 255, 128, 0, 0], 1.0, AlphaMode::Mask),
        (&[128, 128], 1.0, AlphaMode::Blend),
        (&[255, 170, 85, 0], 1.0, AlphaMode::Blend),
        (&[255, 128, 0], 0.3, AlphaMode::Opaque),
        (&[0, 255], 0.4, AlphaMode::Mask),
    ] {
        assert_eq!(
            mode(&card(&with_alphas(alphas), reach, None, |text| text)),
            wanted,
            "{alphas:?}"
        );
    }
}

#[test]
fn an_unused_alpha_does_not_hide_a_blended_material() {
    let baked = card(&with_alphas(&[0, 0]), 1.0, None, |text| {
        text.edit("</diffuse>", "</diffuse><transparency><float>0.5</float></transparency>")
    });
    assert_eq!(mode(&baked), AlphaMode::Blend);
    assert_eq!(decoded(&diffuse_map(&baked).1.unwrap()).into_raw(), [255; 8]);
}

#[test]
fn vertices_count_unless_nobody_painted_them() {
    let (white, solid) = ([1.0; 4], with_alphas(&[255]));
    assert_eq!(
        mode(&card(&solid, 1.0, Some([white, [1.0, 1.0, 1.0, 0.0]]), |text| text)),
        AlphaMode::Blend
    );
    for colors in [[white, [0.0; 4]], [[0.0; 4]; 2], [[1.0, 1.0, 1.0, 0.0]; 2]] {
        let baked = card(&solid, 1.0, Some(colors), |text| text);
        assert_eq!(mode(&baked), AlphaMode::Opaque);
        baked.with_model(|model| {
            assert!(
                model.meshes()[0]
                    .colors()
                    .unwrap_or_default()
                    .iter()
                    .all(|color| *color == [u16::MAX; 4])
            )
        });
    }
}

#[test]
fn an_opacity_image_is_read_where_it_has_its_shape() {
    let as_opacity = |text: String| {
        text.edit("<diffuse>", r#"<transparent opaque="RGB_ONE">"#)
            .edit("</diffuse>", "</transparent>")
    };
    for (image, channel) in [
        (with_alphas(&[255, 0]), Channel::Alpha),
        (row_of(&[[255; 4], [0, 0, 0, 255]]), Channel::Rgb),
    ] {
        let baked = card(&image, 1.0, None, as_opacity);
        with_material(&baked, |m| {
            assert_eq!(
                (m.alpha_mode(), m.map(MapKind::Opacity).unwrap().channel()),
                (AlphaMode::Mask, channel)
            )
        });
    }
}
