"""Writes drone.gltf, the arena's target: a faceted hull on one joint. It needs no Blender."""

import base64
import json
import math
import struct
from pathlib import Path

RINGS, SIDES = 6, 10
RADIUS, HEIGHT = 0.2, 0.16


def point(ring, side):
    down, around = math.pi * ring / RINGS, math.tau * side / SIDES
    return [RADIUS * math.sin(down) * math.sin(around), HEIGHT * math.cos(down), RADIUS * math.sin(down) * math.cos(around)]


corners = []
for ring in range(RINGS):
    for side in range(SIDES):
        a, b, c, d = point(ring, side), point(ring + 1, side), point(ring + 1, side + 1), point(ring, side + 1)
        corners += [a, b, c] * (ring < RINGS - 1) + [a, c, d] * (ring > 0)
data = b"".join(struct.pack("<3f", *corner) for corner in corners)
low, high = ([pick(parts) for parts in zip(*struct.iter_unpack("<3f", data))] for pick in (min, max))
gltf = {
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "Hull", "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "materials": [{"name": "Paint", "pbrMetallicRoughness": {"baseColorFactor": [0.6, 0.62, 0.68, 1], "metallicFactor": 0}}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": len(corners), "type": "VEC3", "min": low, "max": high}],
    "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
    "buffers": [{"byteLength": len(data), "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}],
}
(Path(__file__).resolve().parent.parent / "drone.gltf").write_text(json.dumps(gltf, indent=1) + "\n")
