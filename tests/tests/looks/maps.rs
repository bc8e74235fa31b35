//! How a map is sampled.

use skin_runtime::material::{Filter, MapKind, Wrap};
use skin_runtime::{v1, v2};

use crate::card::*;
use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// A card whose diffuse map is `file`, sampled as `change` says.
fn sampled(file: &[u8], change: impl FnOnce(&mut v2::Map<'_>)) -> Picture {
    let texture = v1::texture("map.png", Some(file));
    let mut map = v2::Map::plain(MapKind::Diffuse, &texture);
    change(&mut map);
    draw_card(v2::Material { maps: &[map], ..PLAIN }, stage(&[]))
}

fn letter(pixel: [u8; 3]) -> char {
    match pixel {
        [255, 0, 0] => 'R',
        [0, 0, 255] => 'B',
        _ => '?',
    }
}

/// The colours along a card whose map is red on the left and blue on the right.
fn across(change: impl FnOnce(&mut v2::Map<'_>)) -> String {
    let picture = sampled(&stripes(&[RED, BLUE], 8), change);
    QUARTERS.map(|x| letter(picture.at(x, 0.0))).iter().collect()
}

#[test]
fn a_tiled_map_repeats_mirrors_or_clamps_along_each_axis_alone() {
    let wraps =
        [(Wrap::Repeat, "RBRB"), (Wrap::MirroredRepeat, "RBBR"), (Wrap::ClampToEdge, "RBBB")];
    for (wrap, expected) in wraps {
        let tiled = |map: &mut v2::Map<'_>| {
            (map.uv_transform[0][0], map.wrap) = (2.0, [wrap, Wrap::ClampToEdge]);
        };
        assert_eq!(across(tiled), expected, "{wrap:?}");
    }
}

#[test]
fn a_map_is_moved_and_turned_by_its_transform() {
    assert_eq!(across(|map| map.uv_transform[0][2] = 0.25), "RBBR");
    let turned = [[0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]];
    let picture = sampled(&stripes(&[RED, BLUE], 8), |map| map.uv_transform = turned);
    assert_eq!([0.5, -0.5].map(|y| letter(picture.at(0.5, y))), ['R', 'B']);
}

#[test]
fn a_map_lies_on_its_own_uv_set() {
    assert_eq!(across(|_| {}), "RRBB");
    assert_eq!(across(|map| map.uv_set = 1), "BBRR");
}

#[test]
fn a_nearest_filter_keeps_texels_sharp() {
    let file = stripes(&[RED, BLUE], 1);
    assert_eq!(sampled(&file, |map| map.mag_filter = Filter::Nearest).colours(), 2);
    assert!(sampled(&file, |_| {}).colours() > 20);
}

#[test]
fn a_map_without_mipmaps_is_not_averaged() {
    let file = stripes(&[RED, BLUE].repeat(333), 1);
    assert_shows(sampled(&file, |_| {}).at(0.0, 0.0), [0.5, 0.0, 0.5]);
    let unfiltered =
        sampled(&file, |map| (map.min_filter, map.mipmap_filter) = (Filter::Nearest, None));
    assert_eq!((unfiltered.colours(), unfiltered.count(|pixel| letter(pixel) == '?')), (2, 0));
}

#[test]
fn an_image_that_cannot_be_decoded_is_named_and_leaves_the_base_colour() {
    let texture = v1::texture("skin.ktx2", Some(b"\xabKTX 20\xbb\r\n\x1a\n"));
    let maps = [MapKind::Diffuse, MapKind::Emission].map(|kind| v2::Map::plain(kind, &texture));
    let material =
        v2::Material { base_color: [0.2, 0.4, 0.6], emission: WHITE, maps: &maps, ..PLAIN };
    let (picture, warnings) = draw_card_and_warn(material, stage(&[]));
    assert_shows(picture.at(0.0, 0.0), [0.2, 0.4, 0.6]);
    assert!(
        matches!(&warnings[..], [only] if only.contains("`skin.ktx2`") && only.contains("KTX2"))
    );
}
