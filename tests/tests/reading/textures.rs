//! From a material to the bytes of its images.

use headerify::{Baked, Config, MapKind, WarningKind};

use crate::support::*;

/// Converts `text` in the folder `models`, with `content` at `path` from there.
fn beside(text: &str, path: &str, content: &[u8]) -> Baked {
    let folder = Folder::new();
    let model = folder.write("models/model.dae", text);
    folder.write(&format!("models/{path}"), content);
    try_bake(&Config::new(model)).unwrap()
}

#[track_caller]
fn assert_embeds(baked: &Baked) {
    assert_eq!(diffuse_map(baked).1.as_deref(), Some(PICTURE), "{:?}", baked.warnings());
    assert_eq!(warning_kinds(baked), []);
}

#[test]
fn an_image_is_reached_by_surface_by_instance_or_by_id() {
    let by_surface = textured("skin.png").text();
    let by_instance = (by_surface
        .edit("<source>surface</source>", r##"<instance_image url="#picture"/>"##))
    .edit("skin.png", "<ref>skin.png</ref>");
    let by_id = by_surface.edit(r#"texture="sampler""#, r#"texture="picture""#);
    for text in [by_surface, by_instance, by_id] {
        let baked = beside(&text, "skin.png", PICTURE);
        assert_embeds(&baked);
        assert_eq!(diffuse_map(&baked).0, "skin.png");
        assert!(baked.inputs()[1].ends_with("skin.png"));
    }
}

#[test]
fn paths_are_read_as_other_machines_wrote_them() {
    for (written, actual) in [
        ("maps/my%20skin.png", "maps/my skin.png"),
        ("\n  maps/my skin.png\n", "maps/my skin.png"),
        ("100%25.png", "100%25.png"),
        ("h%C3%A9ros #1.png", "héros #1.png"),
        (r"..\maps\skin.png", "../maps/skin.png"),
        ("file://maps/skin.png", "maps/skin.png"),
        ("file:///C:/Users/artist/skin.png", "skin.png"),
        (r"D:\work\textures\skin.png", "textures/skin.png"),
        ("/no/such/folder/skin.png", "skin.png"),
        ("SKIN.PNG", "skin.png"),
    ] {
        assert_embeds(&beside(&textured(written).text(), actual, PICTURE));
    }
}

#[test]
fn an_absolute_path_in_the_models_folder_is_tried_as_it_is() {
    let folder = Folder::new();
    let url = format!("file://{}", folder.write("deep/in/here/skin.png", PICTURE).display());
    assert_embeds(
        &try_bake(&Config::new(folder.write("model.dae", textured(&url).text()))).unwrap(),
    );
}

#[test]
fn an_image_may_be_inside_the_document() {
    let hex = "89504E470D0A1A0A 0001feff";
    for image in [
        element("data", hex),
        element("init_from", element("hex", hex)),
        element("init_from", "data:image/png;base64,iVBORw0KGgoAAf7/"),
    ] {
        let baked = bake(textured("x").text().edit("<init_from>x</init_from>", &image));
        assert_embeds(&baked);
        assert_eq!(diffuse_map(&baked).0, "picture.png");
    }
}

#[test]
fn what_is_missing_or_no_image_is_a_warning_and_keeps_its_name() {
    for (path, content, says) in [
        ("other.png", PICTURE, "not found"),
        ("skin.png", b"my diary", "not an image"),
        ("skin.png", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ] {
        let baked = beside(&textured("skin.png").text(), path, content);
        assert_eq!(warning_kinds(&baked), [WarningKind::MissingTexture]);
        assert_says(&baked.warnings()[0], &["`skin.png`", says]);
        assert_eq!(diffuse_map(&baked), ("skin.png".to_owned(), None));
    }
}

#[test]
fn every_map_is_read_and_a_height_map_is_no_normal_map() {
    let slot = |tag| element(tag, format!(r#"<texture texture="{tag}"/>"#));
    let extra = element("extra", element("technique", slot("bump")));
    let phong = element("phong", ["emission", "diffuse", "specular"].map(slot).concat());
    let image = |id| format!(r#"<image id="{id}"><init_from>{id}.png</init_from></image>"#);
    let images = ["emission", "diffuse", "specular", "bump"].map(image).concat();
    let text = Dae { images, ..painted(&element("technique", phong + &extra)) }.text();
    let names = |text: &str| {
        bake_with(text, |config| config.textures(false)).with_model(|model| {
            let m = model.meshes()[0].submeshes()[0].material();
            assert_eq!([m.emission(), m.diffuse(), m.specular()], [[1.0; 3]; 3]);
            let maps = [MapKind::Emission, MapKind::Diffuse, MapKind::Specular, MapKind::Normal]
                .map(|kind| m.map(kind).map(|map| map.texture()));
            words(maps.into_iter().flatten().map(|map| map.name()))
        })
    };
    assert_eq!(names(&text), "emission.png diffuse.png specular.png bump.png");
    let heights = text.edit("<bump>", r#"<bump bumptype="HEIGHTFIELD">"#);
    assert_eq!(names(&heights), "emission.png diffuse.png specular.png");
    // Only Mixamo means a normal map by this.
    let displaced = text.edit("bump>", "displacement>");
    assert_eq!(names(&displaced), names(&heights));
    let mixamo = element("asset", authored_by("COLLADA Mixamo exporter")) + "<library_images>";
    assert_eq!(names(&displaced.edit("<library_images>", &mixamo)), names(&text));
}
