//! A small model that a test animates as it needs.
//!
//! It is a straight chain of joints `j0` to `j3` along Y, half a metre apart, and a triangle with two
//! morphs. The first morph's default weight is 0, and the second's 0.25.

use std::path::{Path, PathBuf};

use headerify::Config;
use skin_runtime::{Joint, Model};

/// A target, such as `j0/t.X`, `j1/rz.ANGLE`, `j1/s.X` or `weights(0)`, with its times and values.
pub type Channel<'a> = (&'a str, &'a [(f32, f32)]);

fn source(id: &str, width: usize, values: impl Iterator<Item = f32>) -> String {
    let values: Vec<String> = values.map(|value| value.to_string()).collect();
    let (len, params) = (values.len(), r#"<param name="X" type="float"/>"#.repeat(width));
    format!(
        r##"<source id="{id}"><float_array id="{id}-a" count="{len}">{}</float_array><technique_common>
<accessor source="#{id}-a" count="{}" stride="{width}">{params}</accessor></technique_common></source>"##,
        values.join(" "),
        len / width
    )
}

fn triangle(id: &str, size: f32) -> String {
    let corners = [0.0, 0.0, 0.0, size, 0.0, 0.0, 0.0, size, 0.0];
    format!(
        r##"<geometry id="{id}"><mesh>{}<vertices id="{id}-v"><input semantic="POSITION" source="#{id}-p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#{id}-v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry>"##,
        source(&format!("{id}-p"), 3, corners.into_iter())
    )
}

pub fn text(clips: &[(&str, &[Channel])]) -> String {
    let (mut animations, mut list) = (String::new(), String::new());
    for (name, channels) in clips {
        let end = channels.iter().flat_map(|c| c.1).map(|key| key.0).fold(0.0, f32::max);
        list += &format!(r#"<animation_clip name="{name}" start="0" end="{end}">"#);
        for (index, (target, keys)) in channels.iter().enumerate() {
            let id = format!("{name}-{index}");
            let times = source(&format!("{id}-i"), 1, keys.iter().map(|key| key.0));
            let values = source(&format!("{id}-o"), 1, keys.iter().map(|key| key.1));
            animations += &format!(
                r##"<animation id="{id}">{times}{values}<sampler id="{id}-s"><input semantic="INPUT" source="#{id}-i"/>
<input semantic="OUTPUT" source="#{id}-o"/></sampler><channel source="#{id}-s" target="{target}"/></animation>"##
            );
            list += &format!(r##"<instance_animation url="#{id}"/>"##);
        }
        list += "</animation_clip>";
    }
    let joints = (0..4).rev().fold(String::new(), |below, joint| {
        let y = if joint == 0 { 0.0 } else { 0.5 };
        format!(
            r#"<node id="j{joint}" name="j{joint}" type="JOINT"><translate sid="t">0 {y} 0</translate>
<rotate sid="ry">0 1 0 0</rotate><rotate sid="rz">0 0 1 0</rotate><rotate sid="rx">1 0 0 0</rotate>
<scale sid="s">1 1 1</scale>{below}</node>"#
        )
    });
    let shapes = [triangle("base", 1.0), triangle("wide", 1.5), triangle("huge", 2.0)].concat();
    let weights = source("weights", 1, [0.0, 0.25].into_iter());
    format!(
        r##"<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<library_geometries>{shapes}</library_geometries>
<library_controllers><controller id="morph"><morph source="#base">{weights}
<source id="targets"><IDREF_array id="targets-a" count="2">wide huge</IDREF_array><technique_common>
<accessor source="#targets-a" count="2"><param name="IDREF" type="IDREF"/></accessor></technique_common></source>
<targets><input semantic="MORPH_TARGET" source="#targets"/><input semantic="MORPH_WEIGHT" source="#weights"/></targets>
</morph></controller></library_controllers>
<library_animations>{animations}</library_animations><library_animation_clips>{list}</library_animation_clips>
<library_visual_scenes><visual_scene id="scene">{joints}<node id="face"><instance_controller url="#morph"/></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#scene"/></scene></COLLADA>"##
    )
}

/// Writes the model and a manifest for it, and returns the manifest's path.
pub fn write(folder: &Path, clips: &[(&str, &[Channel])], manifest: &str) -> PathBuf {
    std::fs::write(folder.join("stick.dae"), text(clips)).unwrap();
    let file = folder.join("stick.toml");
    std::fs::write(&file, format!("model = 'stick.dae'\nmax_error = 0.0001\n{manifest}")).unwrap();
    file
}

pub fn stick(clips: &[(&str, &[Channel])], manifest: &str) -> Model<'static> {
    let folder = tempfile::tempdir().unwrap();
    Config::new(write(folder.path(), clips, manifest)).bake().unwrap().leak()
}

pub fn joints(model: &Model) -> [Joint; 4] {
    ["j0", "j1", "j2", "j3"].map(|name| model.skeleton().joint(name).unwrap())
}
