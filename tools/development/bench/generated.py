"""Generated models and images, of any size."""

import array
import json
import random
import struct
import zlib
from pathlib import Path


def terrain_data(side: int, seed: int) -> list[bytes]:
    """Positions, normals, texture coordinates and indices of a bumpy grid of 2 * side^2 triangles."""
    row = side + 1
    chance = random.Random(seed)
    heights = array.array("f", [0, 1] + [chance.random() for _ in range(2 * row)])
    positions, coordinates, indices = array.array("f"), array.array("f"), array.array("I")
    line = array.array("f", (value for x in range(row) for value in (x, 0, 0)))
    texels = array.array("f", (value for x in range(row) for value in (x / side, 0)))
    quads = array.array("I", [0] * 6 * side)
    for y in range(row):
        line[1::3], line[2::3] = heights[y:y + row], array.array("f", [y]) * row
        texels[1::2] = array.array("f", [y / side]) * row
        positions += line
        coordinates += texels
        if y < side:
            for corner, step in enumerate((0, row, 1, 1, row, row + 1)):
                quads[corner::6] = array.array("I", range(y * row + step, y * row + step + side))
            indices += quads
    return [positions.tobytes(), struct.pack("<3f", 0, 1, 0) * row * row, coordinates.tobytes(), indices.tobytes()]


def write_terrain(path: Path, triangles: int, seed: int = 0, meshes: int = 1) -> Path:
    """A GLB with about so many triangles in each mesh. The meshes share their data."""
    side = round((triangles / 2) ** 0.5)
    blobs = terrain_data(side, seed)
    accessors: list[dict[str, object]] = [
        {"bufferView": view, "componentType": 5126, "count": (side + 1) ** 2, "type": kind}
        for view, kind in enumerate(("VEC3", "VEC3", "VEC2"))]
    accessors[0] |= {"min": [0, 0, 0], "max": [side, 1, side]}
    accessors.append({"bufferView": 3, "componentType": 5125, "count": 6 * side * side, "type": "SCALAR"})
    size = sum(map(len, blobs))
    mesh = {"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3}]}
    text = json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": list(range(meshes))}], "meshes": [mesh] * meshes,
        "nodes": [{"mesh": index, "translation": [0, index, 0]} for index in range(meshes)], "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteOffset": sum(map(len, blobs[:view])), "byteLength": len(blob)}
                        for view, blob in enumerate(blobs)],
        "buffers": [{"byteLength": size}]}).encode()
    text += b" " * (-len(text) % 4)
    with path.open("wb") as file:
        file.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + size, len(text), b"JSON") + text)
        file.writelines([struct.pack("<I4s", size, b"BIN\0"), *blobs])
    return path


def write_png(path: Path, side: int, seed: int) -> Path:
    """RGBA noise of two bits a channel, which packs about as a painted texture does."""
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    chance, two_bits = random.Random(seed), bytes(value % 4 for value in range(256))
    rows = b"".join(b"\1" + chance.randbytes(side * 4).translate(two_bits) for _ in range(side))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0))
                     + chunk(b"IDAT" + zlib.compress(rows, 1)) + chunk(b"IEND"))
    return path


def linked_copies(files: list[Path], folder: Path, count: int) -> Path:
    """A folder of `count` files, which are `files` over and over."""
    folder.mkdir()
    for index in range(count):
        file = files[index % len(files)]
        (folder / f"{index}{file.suffix}").hardlink_to(file)
    return folder
