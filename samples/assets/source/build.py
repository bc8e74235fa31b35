"""Builds the sample character and exports it to the folder above this one."""

import re
import sys
from pathlib import Path

import bpy
import numpy as np

sys.dont_write_bytecode = True

import texture
from blaster import build_blaster
from body import build_body
from clips import CLIPS, FPS
from moves import timeline
from rig import build_armature
from scarf import build_scarf

ASSETS = Path(__file__).resolve().parent.parent
EMISSION = {"Suit": (0, 0, 0), "Visor": (0.01, 0.13, 0.22), "Glow": (0.15, 0.8, 1)}


def build_material(name, image):
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    material.use_backface_culling = True
    tree = material.node_tree
    shader = tree.nodes["Principled BSDF"]
    shader.inputs["Emission Color"].default_value = (*EMISSION[name], 1)
    shader.inputs["Emission Strength"].default_value = 1
    sampler = tree.nodes.new("ShaderNodeTexImage")
    sampler.image = image
    tree.links.new(sampler.outputs["Color"], shader.inputs["Base Color"])
    return material


def tidy(text):
    """Fixes the time stamps and rounds off float noise, so that exports are small and repeatable."""

    def shorten(number):
        return f"{round(float(number), 5) + 0.0:.5f}".rstrip("0").rstrip(".")

    def shorten_all(match):
        return match[1] + " ".join(map(shorten, match[2].split()))

    text = re.sub(r"(<(?:created|modified)>)[^<]*", r"\g<1>2000-01-01T00:00:00", text)
    return re.sub(r"(<(?:float_array|matrix)\b[^>]*>)([^<]*)", shorten_all, text)


def thin(text):
    """Keeps only the first and last key of a joint that never moves, such as a finger."""

    def thin_array(match):
        opening, count, values, middle, keys = match.groups()
        width = int(count) // int(keys)
        values = values.split()
        return f'{opening}{2 * width}">{" ".join(values[:width] + values[-width:])}{middle}2'

    def thin_animation(match):
        cells = re.search(r'output-array"[^>]*>([^<]*)', match[0])[1].split()
        cells = np.array(cells, float).reshape(-1, 16)
        if abs(cells - cells[0]).max() > 1e-4:
            return match[0]
        array = r'(_array [^>]*count=")(\d+)">([^<]*)(<.*?<accessor [^>]*count=")(\d+)'
        return re.sub(array, thin_array, match[0], flags=re.S)

    return re.sub(r"<source id=[^>]*-input.*?</sampler>", thin_animation, text, flags=re.S)


def select(objects):
    for candidate in bpy.data.objects:
        candidate.select_set(candidate in objects)


def export(name, objects, finish=str, **options):
    select(objects)
    path = ASSETS / f"{name}.dae"
    bpy.ops.wm.collada_export(
        filepath=str(path),
        selected=True,
        triangulate=False,
        use_blender_profile=False,
        use_texture_copies=True,
        **options,
    )
    path.write_text(finish(tidy(path.read_text())), newline="\n")


def key_poses(name, armature, poses):
    armature.animation_data_create().action = bpy.data.actions.new(name)
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, len(poses) - 1
    for frame, pose in enumerate(poses):
        pose.key(armature, frame)


def export_poses(name, armature, poses, **options):
    key_poses(name, armature, poses)
    export(name, [armature], include_all_actions=False, keep_flat_curves=True, **options)


def export_gltf_and_fbx(armature, meshes):
    """The character with its walk, and with every frame kept."""
    walk = CLIPS["walk"]
    key_poses("walk", armature, [walk.pose(frame) for frame in range(walk.frames + 1)])
    for action in list(bpy.data.actions):
        if action != armature.animation_data.action:
            bpy.data.actions.remove(action)
    armature.animation_data.action.name = "walk"
    select([armature, *meshes])
    bpy.ops.export_scene.gltf(filepath=str(ASSETS / "hero.glb"), use_selection=True)
    # In every path mode, the exporter would write the texture's absolute path too.
    from io_scene_fbx import export_fbx_bin

    export_fbx_bin._gen_vid_path = lambda *_: ("hero.png", "hero.png")
    bpy.ops.export_scene.fbx(
        filepath=str(ASSETS / "hero.fbx"), use_selection=True, bake_anim_simplify_factor=0
    )


def main():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = FPS

    armature = build_armature()
    surfaces = [build_body(), build_blaster()]
    image = texture.build_atlas(surfaces, ASSETS / "hero.png")
    materials = {name: build_material(name, image) for name in EMISSION}
    meshes = [surface.to_object(armature, materials, texture.SIZE) for surface in surfaces]
    export("hero", [armature, *meshes], include_animations=False)

    for name, clip in CLIPS.items():
        poses = [clip.pose(frame) for frame in range(clip.frames + 1)]
        export_poses(name, armature, poses, sampling_rate=clip.key_step)
    export_poses("moves", armature, timeline(), sampling_rate=1, finish=thin)
    export_gltf_and_fbx(armature, meshes)
    export("scarf", build_scarf(), include_animations=False)


if __name__ == "__main__":
    main()
