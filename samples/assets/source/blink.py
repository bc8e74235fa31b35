"""Writes blink.gltf, a clip that only changes the visor's emission. It needs no Blender."""

import base64
import json
import struct
from pathlib import Path

DIM, BRIGHT = (0.01, 0.13, 0.22), (0.4, 0.9, 1.0)
KEYS = [(0.0, DIM), (0.5, DIM), (0.6, BRIGHT), (0.8, BRIGHT), (1.0, DIM), (1.2, DIM)]

times = [time for time, _ in KEYS]
numbers = times + [part for _, colour in KEYS for part in colour]
data = struct.pack(f"<{len(numbers)}f", *numbers)
floats = {"bufferView": 0, "componentType": 5126, "count": len(KEYS)}
pointer = {"KHR_animation_pointer": {"pointer": "/materials/0/emissiveFactor"}}
gltf = {
    "asset": {"version": "2.0"},
    "extensionsUsed": ["KHR_animation_pointer"],
    "materials": [{"name": "Visor", "emissiveFactor": DIM}],
    "animations": [{
        "name": "blink",
        "samplers": [{"input": 0, "output": 1}],
        "channels": [{"sampler": 0, "target": {"path": "pointer", "extensions": pointer}}],
    }],
    "accessors": [
        {**floats, "type": "SCALAR", "min": times[:1], "max": times[-1:]},
        {**floats, "type": "VEC3", "byteOffset": 4 * len(KEYS)},
    ],
    "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
    "buffers": [{"byteLength": len(data), "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}],
}
(Path(__file__).resolve().parent.parent / "blink.gltf").write_text(json.dumps(gltf, indent=1) + "\n")
