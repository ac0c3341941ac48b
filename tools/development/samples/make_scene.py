#!/usr/bin/env python3
"""Builds the sample level, samples/scenes/courtyard.gltf and its buffer. Every run gives the same level."""

import json
import math
import random
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Vector = tuple[float, ...]
Json = dict[str, Any]

FOLDER = Path(__file__).resolve().parents[3] / "samples" / "scenes"
EYE: Vector = (-5.5, 2.6, 9.2)
LOOK_AT: Vector = (0.8, 2.2, -2.0)
BAY = 3.0  # Metres from one column to the next.
BAYS = 7
HALF = BAY * BAYS / 2
COMPONENT_TYPES = {"b": 5120, "B": 5121, "H": 5123, "f": 5126}
SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def add(a: Vector, b: Vector, factor: float = 1) -> Vector:
    return tuple(x + y * factor for x, y in zip(a, b))


def scaled(a: Vector, factor: float) -> Vector:
    return tuple(x * factor for x in a)


def unit(a: Vector) -> Vector:
    return scaled(a, 1 / math.hypot(*a))


def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def ring(angle: float, radius: float, height: float) -> Vector:
    return (radius * math.sin(angle), height, radius * math.cos(angle))


def facing(direction: Vector) -> list[float]:
    """The rotation that points -Z along `direction`, with no roll."""
    yaw, pitch = math.atan2(-direction[0], -direction[2]) / 2, math.asin(unit(direction)[1]) / 2
    return [math.cos(yaw) * math.sin(pitch), math.sin(yaw) * math.cos(pitch),
            -math.sin(yaw) * math.sin(pitch), math.cos(yaw) * math.cos(pitch)]


@dataclass
class Shape:
    positions: list[Vector] = field(default_factory=list)
    normals: list[Vector] = field(default_factory=list)
    tangents: list[Vector] = field(default_factory=list)
    uvs: list[Vector] = field(default_factory=list)
    indices: list[int] = field(default_factory=list)

    def patch(self, point: Callable[[float, float], Vector], across: int, up: int, repeat: Vector = (1, 1)) -> "Shape":
        """Adds a grid over point(s, t), which faces a viewer who sees s run right and t run up."""
        first = len(self.positions)
        for t in (row / up for row in range(up + 1)):
            for s in (column / across for column in range(across + 1)):
                x, y = (min(max(value, 0.002), 0.998) for value in (s, t))  # A pole has no direction of its own.
                right = add(point(x + 1e-3, y), point(x - 1e-3, y), -1)
                above = add(point(x, y + 1e-3), point(x, y - 1e-3), -1)
                self.positions.append(point(s, t))
                self.normals.append(unit(cross(right, above)))
                self.tangents.append(unit(right))
                self.uvs.append((s * repeat[0], (1 - t) * repeat[1]))
        for strip in range(0, across, 6):  # Narrow strips keep shared vertices in the GPU's reach.
            for row in range(up):
                for column in range(strip, min(strip + 6, across)):
                    a = first + row * (across + 1) + column
                    for corners in ((a, a + 1, a + across + 2), (a, a + across + 2, a + across + 1)):
                        if len({self.positions[corner] for corner in corners}) == 3:
                            self.indices += corners
        return self

    def card(self, centre: Vector, right: Vector, up: Vector, repeat: Vector = (1, 1)) -> "Shape":
        return self.patch(lambda s, t: add(add(centre, right, s - 0.5), up, t - 0.5), 1, 1, repeat)

    def box(self, centre: Vector, size: Vector, tile: float = 2) -> "Shape":
        x, y, z = (size[0], 0.0, 0.0), (0.0, size[1], 0.0), (0.0, 0.0, size[2])
        for right, up, out in ((x, y, z), (scaled(z, -1), y, x), (x, scaled(z, -1), y)):
            repeat = (math.hypot(*right) / tile, math.hypot(*up) / tile)
            for side in (1, -1):
                self.card(add(centre, out, side / 2), scaled(right, side), up, repeat)
        return self

    def lathe(self, outline: Sequence[Vector], sides: int, repeat: Vector = (2, 1)) -> "Shape":
        """Turns an outline of (radius, height) about the Y axis."""
        steps = len(outline) - 1

        def point(s: float, t: float) -> Vector:
            step = min(int(t * steps), steps - 1)
            radius, height = add(outline[step], add(outline[step + 1], outline[step], -1), t * steps - step)
            return ring(s * math.tau, round(radius, 9), height)

        return self.patch(point, sides, steps, repeat)


class Level:
    def __init__(self) -> None:
        self.buffer = bytearray()
        self.lists: dict[str, list[Json]] = {}
        self.roots: list[int] = []

    def append(self, kind: str, item: Json) -> int:
        self.lists.setdefault(kind, []).append(item)
        return len(self.lists[kind]) - 1

    def view(self, data: bytes, **keys: int) -> int:
        self.buffer += bytes(-len(self.buffer) % 4)
        view = {"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data), **keys}
        self.buffer += data
        return self.append("bufferViews", view)

    def accessor(self, view: int, code: str, width: int, count: int, **keys: Any) -> int:
        return self.append("accessors", {"bufferView": view, "componentType": COMPONENT_TYPES[code],
                                         "type": SHAPES[width], "count": count, **keys})

    def stream(self, columns: dict[str, tuple[str, Sequence[Vector]]]) -> dict[str, int]:
        """Interleaves attributes, each a struct code and its values, in one vertex buffer."""
        packed = [[struct.pack(f"<{len(value)}{code}", *value).ljust(4, b"\0") for value in values]
                  for code, values in columns.values()]
        sizes = [len(column[0]) for column in packed]
        view = self.view(b"".join(b"".join(vertex) for vertex in zip(*packed)), byteStride=sum(sizes), target=34962)
        accessors = {}
        for index, (name, (code, values)) in enumerate(columns.items()):
            keys: Json = {"byteOffset": sum(sizes[:index])}
            if name == "POSITION":
                keys |= {"min": list(map(min, zip(*values))), "max": list(map(max, zip(*values)))}
            if code != "f" and name != "JOINTS_0":
                keys["normalized"] = True
            accessors[name] = self.accessor(view, code, len(values[0]), len(values), **keys)
        return accessors

    def texture(self, name: str) -> Json:
        uri = {"uri": f"../textures/{name}.png"}
        images = self.lists.setdefault("images", [])
        if uri not in images:
            self.append("textures", {"sampler": 0, "source": self.append("images", uri)})
        return {"index": images.index(uri)}

    def material(self, name: str, image: str, tint: Vector = (1, 1, 1, 1), rough: float = 0.9, **keys: Any) -> int:
        surface = {"baseColorTexture": self.texture(image), "baseColorFactor": tint, "metallicFactor": 0,
                   "roughnessFactor": rough}
        return self.append("materials", {"name": name, "pbrMetallicRoughness": surface, **keys})

    def primitive(self, shape: Shape, material: int, skinned: bool) -> Json:
        def as_bytes(directions: list[Vector], *more: int) -> list[Vector]:
            return [(*(round(axis * 127) for axis in direction), *more) for direction in directions]

        # Multiples of a power of two are exact as 32-bit floats, so the bounds are too.
        positions = [tuple(round(axis * 4096) / 4096 for axis in position) for position in shape.positions]
        placing: dict[str, tuple[str, Sequence[Vector]]] = {"POSITION": ("f", positions)}
        shading: dict[str, tuple[str, Sequence[Vector]]] = {"TEXCOORD_0": ("f", shape.uvs)}
        if "extensions" not in self.lists["materials"][material]:
            shading["NORMAL"] = ("b", as_bytes(shape.normals))
        if "normalTexture" in self.lists["materials"][material]:
            shading["TANGENT"] = ("b", as_bytes(shape.tangents, 127))
        attributes = self.stream(placing) | self.stream(shading)
        if skinned:
            upper = [round(255 * min(max((position[1] - 0.8) / 0.6, 0), 1)) for position in positions]
            attributes |= self.stream({"JOINTS_0": ("B", [(0, min(weight, 1), 0, 0) for weight in upper]),
                                       "WEIGHTS_0": ("B", [(255 - weight, weight, 0, 0) for weight in upper])})
        view = self.view(struct.pack(f"<{len(shape.indices)}H", *shape.indices), target=34963)
        return {"attributes": attributes, "indices": self.accessor(view, "H", 1, len(shape.indices)),
                "material": material}

    def mesh(self, name: str, *parts: tuple[Shape, int], skinned: bool = False) -> int:
        return self.append("meshes", {"name": name, "primitives": [self.primitive(*part, skinned) for part in parts]})

    def root(self, node: Json) -> int:
        self.roots.append(self.append("nodes", node))
        return self.roots[-1]

    def place(self, mesh: int, at: Vector = (0, 0, 0), turn: float = 0, size: float = 1) -> None:
        self.root({"name": self.lists["meshes"][mesh]["name"], "mesh": mesh, "translation": at,
                   "rotation": [0, math.sin(turn / 2), 0, math.cos(turn / 2)], "scale": [size] * 3})

    def save(self) -> None:
        sun = {"type": "directional", "color": [1, 0.95, 0.85], "intensity": 3}
        document = {
            "asset": {"version": "2.0", "generator": "tools/development/samples/make_scene.py"},
            "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_unlit", "KHR_mesh_quantization"],
            "extensionsRequired": ["KHR_mesh_quantization"],
            "extensions": {"KHR_lights_punctual": {"lights": [sun]}},
            "scene": 0,
            "scenes": [{"name": "courtyard", "nodes": self.roots}],
            "samplers": [{"magFilter": 9729, "minFilter": 9985}],
            "buffers": [{"uri": "courtyard.bin", "byteLength": len(self.buffer)}],
        }
        rounded = json.loads(json.dumps(self.lists), parse_float=lambda text: round(float(text), 12))
        members = [f'"{key}": {json.dumps(value)}' for key, value in document.items()]
        members += [f'"{key}": [\n  ' + ",\n  ".join(map(json.dumps, items)) + "\n]" for key, items in rounded.items()]
        FOLDER.mkdir(parents=True, exist_ok=True)
        (FOLDER / "courtyard.gltf").write_text("{\n" + ",\n".join(members) + "\n}\n")
        (FOLDER / "courtyard.bin").write_bytes(self.buffer)


def build_arcade(level: Level, plaster: int, wood: int) -> None:
    brick = level.material("brick", "brick", normalTexture=level.texture("brick_normal"))
    tiles = level.material("roof", "roof", rough=0.7)
    cloth = level.material("banner", "banner", doubleSided=True)
    stone, wall, timber = Shape(), Shape(), Shape()
    radius, spring, eaves = BAY / 2 - 0.25, 2.9, 4.7
    for x in (BAY * (bay - BAYS // 2) for bay in range(BAYS)):
        def arch(s: float) -> Vector:
            return (x - radius * math.cos(s * math.pi), spring + radius * math.sin(s * math.pi), 0.25)

        stone.patch(lambda s, t: add(arch(s), (0, eaves - arch(s)[1], 0), t), 12, 1, (1, 0.5))
        stone.patch(lambda s, t: add(arch(s), (0, 0, -0.5), 1 - t), 12, 1, (2, 0.25))
        stone.box((x - BAY / 2, (spring + eaves) / 2, 0), (0.5, eaves - spring, 0.5))
        stone.box((x, 6.15, -2.9), (1.3, 0.14, 0.3))
        timber.box((x, 6.9, -2.96), (1.0, 1.4, 0.1), 1)
        if round(x / BAY) % 3 == 0:
            timber.box((x, 1.3, -2.96), (1.5, 2.6, 0.12), 1.5)
    length = 2 * HALF + 6
    wall.card((0, 4.1, -3), (length, 0, 0), (0, 8.2, 0), (length / 2.5, 8.2 / 2.5))
    stone.box((0, eaves + 0.1, 0.05), (2 * HALF, 0.2, 0.7)).box((0, 8.2, -2.9), (length, 0.3, 0.5))
    timber.card((0, eaves - 0.1, -1.6), (length, 0, 0), (0, 0, 2.8), (length / 2, 1))
    roof = Shape().card((0, 5.35, -1.2), (length, 0, 0), (0, 1.1, -3.6), (length / 2, 2))
    roof.card((0, 9.2, -3.9), (length + 4, 0, 0), (0, 1.8, -3), (length / 2, 2))
    wing = level.mesh("wing", (stone, plaster), (roof, tiles), (timber, wood), (wall, brick))

    shaft = [(0.36, 0.2), (0.36, 0.3), (0.26, 0.38), (0.25, 1.2), (0.21, 2.45), (0.27, 2.5), (0.35, 2.75)]
    blocks = Shape().box((0, 0.1, 0), (0.8, 0.2, 0.8)).box((0, 2.82, 0), (0.75, 0.16, 0.75))
    column = level.mesh("column", (blocks.lathe(shaft, 16), plaster))
    hanging = Shape().patch(lambda s, t: (0.8 * s - 0.4, 1.7 * t, 0.05 * (1 - t) * math.sin(s * 12)), 8, 4)
    banner = level.mesh("banner", (hanging, cloth))
    for turn in (side * math.tau / 4 for side in range(4)):
        centre, along = ring(turn, -HALF, 0), ring(turn + math.tau / 4, 1, 0)
        for bay in range(BAYS):
            foot = add(centre, along, BAY * bay - HALF)
            level.place(column, foot, turn)
            if bay % 2 == 1:
                level.place(banner, add(foot, ring(turn, 0.45, 2.95)), turn)
        level.place(wing, centre, turn)


def build_props(level: Level, plaster: int, wood: int) -> None:
    basin = [(2.6, 0), (2.5, 0.15), (2.45, 0.55), (2.6, 0.62), (2.6, 0.72), (2.25, 0.72), (2.2, 0.4)]
    stem = [(0.6, 0.4), (0.3, 0.8), (0.22, 1.4), (0.5, 1.6), (1.1, 1.8), (1.25, 2.0), (1.1, 2.0), (0.2, 1.9),
            (0.13, 2.5), (0.5, 2.75), (0.55, 2.85), (0.1, 2.85), (0.16, 3.1), (0, 3.3)]
    pool = Shape().lathe([(2.3, 0.55), (0, 0.55)], 24, (4, 1))
    level.place(level.mesh("fountain", (Shape().lathe(stem, 24, (2, 2)).lathe(basin, 40, (6, 1)), plaster),
                           (pool, level.material("water", "water", rough=0.1))))
    staves = [(0.33, 0), (0.41, 0.25), (0.44, 0.5), (0.41, 0.75), (0.33, 1), (0.3, 0.96), (0, 0.96)]
    barrel = level.mesh("barrel", (Shape().lathe(staves, 14, (3, 1)), wood))
    boards = Shape().box((0, 0.45, 0), (0.9, 0.9, 0.9), 0.9)
    crate = level.mesh("crate", (boards.box((0, 0.07, 0), (0.98, 0.14, 0.98)).box((0, 0.85, 0), (0.98, 0.14, 0.98)),
                                 wood))
    for at in ((3.4, 0.0, 5.4), (2.6, 0.0, 6.0), (-3.5, 0.0, -9.2), (9.2, 0.0, -1.0)):
        level.place(barrel, at)
    for at, turn in (((2.4, 0, 4.8), 0.3), ((2.45, 0.92, 4.8), 0.8), ((-2.4, 0, -9.1), 0.1), ((9.1, 0, 0.2), 0.5)):
        level.place(crate, at, turn)


def build_guard(level: Level, plaster: int, wood: int) -> None:
    robe = [(0.36, 0), (0.3, 0.45), (0.22, 0.95), (0.27, 1.25), (0.28, 1.42), (0.08, 1.55)]
    head = [(0.13 * math.sin(i * math.pi / 6), 1.66 - 0.15 * math.cos(i * math.pi / 6)) for i in range(7)]
    hat = Shape().lathe([(0.1, 1.72), (0.34, 1.72), (0.15, 1.83), (0, 1.97)], 14)
    hat.box((0.42, 1.15, 0.1), (0.04, 2.3, 0.04))
    blue = level.material("robe", "plaster", (0.12, 0.2, 0.55, 1))
    mesh = level.mesh("guard", (Shape().lathe(robe, 16), blue), (Shape().lathe(head, 12), plaster), (hat, wood),
                      skinned=True)
    spine = level.append("nodes", {"name": "spine", "translation": [0, 1, 0], "rotation": facing((0.3, -0.04, -1))})
    hips = level.root({"name": "hips", "translation": [-3.4, 0, 1.6], "children": [spine]})
    unbind = [value for drop in (0, -1) for value in (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, drop, 0, 1)]
    matrices = level.accessor(level.view(struct.pack("<32f", *unbind)), "f", 16, 2)
    skin = level.append("skins", {"joints": [hips, spine], "inverseBindMatrices": matrices})
    level.root({"name": "guard", "mesh": mesh, "skin": skin})


def build_garden(level: Level, plaster: int, wood: int, rng: random.Random) -> None:
    def direction() -> Vector:
        return unit((rng.gauss(0, 1), rng.gauss(0, 1), rng.gauss(0, 1)))

    crown, tufts = Shape(), Shape()
    for _ in range(90):
        out = direction()
        right = unit(cross(out, direction()))
        centre = add((0, 4.1, 0), (out[0] * 1.5, out[1] * 1.15, out[2] * 1.5), rng.uniform(0.5, 1))
        crown.card(centre, scaled(right, 1.5), scaled(cross(out, right), 1.5))
    for _ in range(40):
        centre = ring(rng.uniform(0, math.tau), 1.05 * math.sqrt(rng.random()), 0.6)
        tufts.card(centre, ring(rng.uniform(0, math.tau), 0.7, 0), (0, 0.6, 0))
    trunk = Shape().lathe([(0.34, 0.3), (0.22, 0.7), (0.17, 2), (0.19, 3), (0.05, 4.4)], 10, (1, 2))
    bed = Shape().lathe([(1.45, 0), (1.45, 0.4), (1.25, 0.4), (1.25, 0.3), (0, 0.3)], 20, (4, 0.5))
    cut_out: Json = {"alphaMode": "MASK", "doubleSided": True}
    tree = level.mesh("tree", (bed, plaster), (trunk, wood), (crown, level.material("leaves", "leaves", **cut_out)),
                      (tufts, level.material("grass", "grass", **cut_out)))
    for at in ((-6, 0, -5.5), (6.2, 0, -6), (6.6, 0, 3.4)):
        level.place(tree, at, rng.uniform(0, math.tau), rng.uniform(0.95, 1.15))


def build_effects(level: Level, unlit: Json, rng: random.Random) -> None:
    right = unit(cross(add(LOOK_AT, EYE, -1), (0, 1, 0)))
    spray, flames, smoke = Shape(), Shape(), Shape()

    def particle(shape: Shape, centre: Vector, size: float) -> None:
        shape.card(centre, scaled(right, size), (0, size, 0))

    for _ in range(160):
        age = rng.random()
        particle(spray, ring(rng.randrange(8) * math.tau / 8, 1.2 + 0.7 * age, 2 - 1.4 * age * age), 0.12 + 0.25 * age)
    for age in (step / 20 for step in range(20)):
        particle(flames, ring(rng.uniform(0, math.tau), 0.2 * (1 - age), 1.25 + 0.7 * age), 0.6 - 0.4 * age)
        plume = ring(rng.uniform(0, math.tau), 0.2 * age, 2 + 1.8 * age)
        particle(smoke, add(plume, right, 0.5 * age), 0.4 + 0.7 * age)

    def glow(name: str, tint: Vector) -> int:
        return level.material(name, "puff", tint, alphaMode="BLEND", extensions=unlit)

    bowl = [(0.3, 0), (0.08, 0.15), (0.06, 0.85), (0.36, 1.05), (0.42, 1.2), (0, 1.12)]
    iron = level.material("iron", "plaster", (0.06, 0.06, 0.07, 1), 0.5)
    brazier = level.mesh("brazier", (Shape().lathe(bowl, 12), iron))
    fire = level.mesh("fire", (smoke, glow("smoke", (0.3, 0.3, 0.32, 0.18))),
                      (flames, glow("flame", (1, 0.42, 0.05, 0.8))))
    for at in ((3.2, 0, -8.6), (8.6, 0, -2.6), (-1.2, 0, 4.4)):
        level.place(brazier, at)
        level.place(fire, at)
    level.place(level.mesh("spray", (spray, glow("spray", (0.7, 0.88, 1, 0.55)))))


def main() -> None:
    level, rng = Level(), random.Random(7)
    unlit: Json = {"KHR_materials_unlit": {}}
    plaster, wood = level.material("plaster", "plaster"), level.material("wood", "wood", rough=0.75)
    build_guard(level, plaster, wood)
    build_props(level, plaster, wood)
    build_arcade(level, plaster, wood)
    side = 2 * HALF + 6
    ground = Shape().patch(lambda s, t: (side * (s - 0.5), 0, side * (0.5 - t)), 6, 6, (side / 3, side / 3))
    paving = level.material("paving", "paving", normalTexture=level.texture("paving_normal"))
    level.place(level.mesh("ground", (ground, paving)))
    dome = Shape().patch(lambda s, t: ring(-s * math.tau, round(80 * math.cos(t * math.pi / 2), 9),
                                           80 * math.sin(t * math.pi / 2)), 24, 6)
    level.place(level.mesh("sky", (dome, level.material("sky", "sky", extensions=unlit))))
    build_garden(level, plaster, wood, rng)
    build_effects(level, unlit, rng)
    lens = {"type": "perspective", "perspective": {"yfov": 0.9, "znear": 0.1, "zfar": 200}}
    level.root({"name": "camera", "camera": level.append("cameras", lens), "translation": EYE,
                "rotation": facing(add(LOOK_AT, EYE, -1))})
    level.root({"name": "sun", "rotation": facing((0.35, -0.8, -0.5)),
                "extensions": {"KHR_lights_punctual": {"light": 0}}})
    level.save()


if __name__ == "__main__":
    main()
