"""A scarf with a skeleton of its own, to swing on springs. It is modelled in place on the ranger."""

import bpy
from mathutils import Vector

from rig import X, Z

# From the nape, over the pack and down behind it. Each is a joint, but for the last.
PATH = [(0.08, 1.505), (0.19, 1.505), (0.28, 1.44), (0.3, 1.32), (0.3, 1.2), (0.3, 1.08), (0.3, 0.96)]
POINTS = [Vector((0, back, height)) for back, height in PATH]
WIDTHS = [0.04, 0.055, 0.065, 0.07, 0.075, 0.075, 0.07]
NAMES = [f"Scarf{number}" for number in range(1, len(POINTS))]
THICKNESS = 0.008


def build_armature():
    armature = bpy.data.objects.new("ScarfRig", bpy.data.armatures.new("ScarfRig"))
    bpy.context.collection.objects.link(armature)
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    parent = None
    for name, head, tail in zip(NAMES, POINTS, POINTS[1:]):
        bone = armature.data.edit_bones.new(name)
        bone.head, bone.tail, bone.parent = head, tail, parent
        bone.align_roll(X.cross(tail - head))
        parent = bone
    bpy.ops.object.mode_set(mode="OBJECT")
    return armature


def build_scarf():
    """Returns the armature and the mesh: a flat tube, with a ring at each joint."""
    vertices = []
    for index, (point, width) in enumerate(zip(POINTS, WIDTHS)):
        along = POINTS[min(index + 1, len(NAMES))] - POINTS[max(index - 1, 0)]
        out = X.cross(along).normalized() * THICKNESS
        tip = -Z * 0.06 * (index == len(NAMES))
        vertices += [point + X * width, point + out + tip, point - X * width, point - out + tip]
    sides = [(ring * 4 + i, ring * 4 + (i + 1) % 4) for ring in range(len(NAMES)) for i in range(4)]
    faces = [(b, a, a + 4, b + 4) for a, b in sides]
    last = len(vertices) - 4
    faces += [(last + 1, last, last + 3), (last + 3, last + 2, last + 1)]
    mesh = bpy.data.meshes.new("Scarf")
    mesh.from_pydata(vertices, [], faces)

    material = bpy.data.materials.new("Cloth")
    material.use_nodes = True
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (0.9, 0.06, 0.04, 1)
    mesh.materials.append(material)

    armature, scarf = build_armature(), bpy.data.objects.new("Scarf", mesh)
    bpy.context.collection.objects.link(scarf)
    scarf.parent = armature
    scarf.modifiers.new("Armature", "ARMATURE").object = armature
    for index, name in enumerate(NAMES):
        group = scarf.vertex_groups.new(name=name)
        for ring in (index, index + 1):
            share = 1 if ring in (0, len(NAMES)) else 0.5
            group.add(range(ring * 4, ring * 4 + 4), share, "REPLACE")
    return [armature, scarf]
