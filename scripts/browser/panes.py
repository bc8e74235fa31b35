"""Prints a glTF file with a pane for each alpha mode, and one of glass, in a row at the height of a chest."""

import base64
import json
import struct

HALF = {"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 0.5], "metallicFactor": 0}}
MATERIALS = [
    HALF,
    {**HALF, "alphaMode": "MASK", "alphaCutoff": 0.25},
    {**HALF, "alphaMode": "MASK", "alphaCutoff": 0.75},
    {**HALF, "alphaMode": "BLEND"},
    {**HALF, "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}},
]
data = struct.pack("<12f", -0.2, -0.2, 0, 0.2, -0.2, 0, -0.2, 0.2, 0, 0.2, 0.2, 0)
print(json.dumps({
    "asset": {"version": "2.0"},
    "nodes": [{"mesh": at, "translation": [0.5 * at - 1, 0.9, 0.6]} for at in range(len(MATERIALS))],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": at}]} for at in range(len(MATERIALS))],
    "materials": MATERIALS,
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
    "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
}))
