"""Builds a skinned character from tubes, and writes it as binary glTF."""

import json
import math
import struct

SIDES = 10


def add(a, b, times=1):
    return [x + y * times for x, y in zip(a, b)]


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def cross(a, b):
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def unit(a):
    return [x / math.hypot(*a) for x in a]


def axes_along(direction):
    """Three axes, of which the first is the direction and the last is nearest to +Z, or else +Y."""
    x = unit(direction)
    y = unit(cross([0, 0, 1] if abs(x[2]) < 0.8 else [0, 1, 0], x))
    return [x, y, cross(x, y)]


def columns(axes, origin):
    return [round(n, 6) for column, last in zip([*axes, origin], [0, 0, 0, 1]) for n in [*column, last]]


class Character:
    """Everything is given in metres, with Y up and the face toward +Z."""

    def __init__(self, colours):
        self.colours, self.joints, self.at = colours, {}, {}
        self.vertices, self.triangles = [], {name: [] for name in colours}

    def joint(self, name, parent, at, toward=(1, 0, 0)):
        """The joint's X axis points `toward`."""
        self.joints[name], self.at[name] = (parent, axes_along(toward)), list(at)

    def tube(self, colour, rings):
        """Each ring is a centre, two radii and the one or two joints that it follows."""
        axes, first = axes_along(add(rings[-1][0], rings[0][0], -1)), len(self.vertices)
        rings = [(rings[0][0], (0, 0), rings[0][2]), *rings, (rings[-1][0], (0, 0), rings[-1][2])]
        for centre, (wide, deep), joints in rings:
            for side in range(SIDES):
                angle = 2 * math.pi * (side + 0.5) / SIDES
                y, z = (math.copysign(abs(n) ** 0.7, n) for n in (math.cos(angle), math.sin(angle)))
                self.vertices.append((add(add(centre, axes[1], y * wide), axes[2], z * deep), joints.split()))
        for ring in range(len(rings) - 1):
            for side in range(SIDES):
                a, b = (first + ring * SIDES + (side + step) % SIDES for step in (0, 1))
                self.triangles[colour] += [(a, b, b + SIDES)] * (ring > 0)
                self.triangles[colour] += [(a, b + SIDES, a + SIDES)] * (ring < len(rings) - 2)

    def ball(self, colour, centre, radii, joint):
        wide, high, deep = radii
        steps = [(math.sin(angle), math.cos(angle)) for angle in (-1.25, -0.65, 0, 0.65, 1.25)]
        self.tube(colour, [(add(centre, [0, high * up, 0]), (wide * out, deep * out), joint) for up, out in steps])

    def normals(self):
        sums = [[0, 1e-9, 0] for _ in self.vertices]
        for triangle in sum(self.triangles.values(), []):
            a, b, c = (self.vertices[corner][0] for corner in triangle)
            for corner in triangle:
                sums[corner] = add(sums[corner], cross(add(b, a, -1), add(c, a, -1)))
        return [unit(normal) for normal in sums]

    def write(self, path, root_axes):
        """The skeleton hangs from a node with `root_axes`, which may turn the whole character."""
        data, views, accessors, names = bytearray(), [], [], list(self.joints)

        def accessor(code, kind, rows, **more):
            packed = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
            views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
            data.extend(packed + bytes(-len(packed) % 4))
            component = {"f": 5126, "H": 5123, "B": 5121}[code]
            accessors.append({"bufferView": len(views) - 1, "componentType": component, "type": kind, "count": len(rows), **more})
            return len(accessors) - 1

        nodes, binds = [], []
        for name, (parent, axes) in self.joints.items():
            above = self.joints[parent][1] if parent else axes_along([1, 0, 0])
            seen = lambda vector: [dot(vector, axis) for axis in above]
            offset = add(self.at[name], self.at.get(parent, [0, 0, 0]), -1)
            children = [names.index(child) for child in names if self.joints[child][0] == name]
            nodes.append({"name": name, "matrix": columns(map(seen, axes), seen(offset)), **({"children": children} if children else {})})
            binds.append(columns(zip(*axes), [-dot(self.at[name], axis) for axis in axes]))
        points = [[round(n, 4) for n in point] for point, _ in self.vertices]
        attributes = {
            "POSITION": accessor("f", "VEC3", points, min=list(map(min, *points)), max=list(map(max, *points))),
            "NORMAL": accessor("f", "VEC3", [[round(n, 4) for n in normal] for normal in self.normals()]),
            "JOINTS_0": accessor("B", "VEC4", [([*map(names.index, joints)] + [0] * 3)[:4] for _, joints in self.vertices]),
            "WEIGHTS_0": accessor("B", "VEC4", [[255, 0, 0, 0] if len(joints) == 1 else [128, 127, 0, 0] for _, joints in self.vertices], normalized=True),
        }
        primitives = [
            {"attributes": attributes, "material": index, "indices": accessor("H", "SCALAR", [[corner] for triangle in triangles for corner in triangle])}
            for index, triangles in enumerate(self.triangles.values())
        ]
        nodes += [{"name": path.stem, "matrix": columns(root_axes, [0, 0, 0]), "children": [0]}, {"name": "body", "mesh": 0, "skin": 0}]
        document = {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [len(names), len(names) + 1]}],
            "nodes": nodes,
            "meshes": [{"name": "body", "primitives": primitives}],
            "skins": [{"joints": list(range(len(names))), "inverseBindMatrices": accessor("f", "MAT4", binds)}],
            "materials": [
                {"name": name, "pbrMetallicRoughness": {"baseColorFactor": [*colour, 1], "metallicFactor": 0, "roughnessFactor": 0.7}}
                for name, colour in self.colours.items()
            ],
            "accessors": accessors,
            "bufferViews": views,
            "buffers": [{"byteLength": len(data)}],
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
