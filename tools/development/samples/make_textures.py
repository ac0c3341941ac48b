#!/usr/bin/env python3
"""Paints the sample project's textures into samples/textures. Every run gives the same pixels."""

import math
import random
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

Color = tuple[float, ...]
Painter = Callable[[float, float], Color]
Field = Callable[[float, float], float]

FOLDER = Path(__file__).resolve().parents[3] / "samples" / "textures"
LATTICE = [random.Random(i).random() for i in range(4096)]


def chance(x: int, y: int) -> float:
    return LATTICE[(x * 73 + y * 1511 + x * y * 7) % len(LATTICE)]


def ramp(low: float, high: float, value: float) -> float:
    t = min(max((value - low) / (high - low), 0.0), 1.0)
    return t * t * (3 - 2 * t)


def noise(u: float, v: float, across: int, down: int) -> float:
    """Value noise from 0 to 1 that tiles."""
    x, y = math.floor(u * across), math.floor(v * down)
    s, t = ramp(0, 1, u * across - x), ramp(0, 1, v * down - y)
    rows = [chance(x % across, j % down) * (1 - s) + chance((x + 1) % across, j % down) * s for j in (y, y + 1)]
    return rows[0] * (1 - t) + rows[1] * t


def clouds(u: float, v: float, cells: int = 4) -> float:
    return sum(noise(u, v, cells << octave, cells << octave) / (2 << octave) for octave in range(3)) / 0.875


def mix(a: Color, b: Color, t: float) -> Color:
    return tuple(x + (y - x) * t for x, y in zip(a, b))


def shade(color: Color, factor: float) -> Color:
    return tuple(channel * factor for channel in color)


def course(u: float, v: float, across: int, down: int) -> tuple[float, float]:
    """For blocks laid in a running bond: the height of the surface, and a number that is the block's own."""
    row = math.floor(v * down)
    x = u * across + 0.5 * (row % 2)
    edge = min(min(x % 1, 1 - x % 1) / across, min(v * down % 1, 1 - v * down % 1) / down)
    return ramp(0.003, 0.012, edge), chance(math.floor(x) % across, row % down)


def masonry(dark: Color, light: Color, joint: Color, across: int, down: int) -> Painter:
    def paint(u: float, v: float) -> Color:
        height, block = course(u, v, across, down)
        return shade(mix(joint, mix(dark, light, block), height), 0.85 + 0.25 * clouds(u, v, 8))

    return paint


def normals(height: Field, depth: float) -> Painter:
    def paint(u: float, v: float) -> Color:
        step = 1 / 256
        x = (height(u - step, v) - height(u + step, v)) * depth
        y = (height(u, v + step) - height(u, v - step)) * depth
        return tuple(0.5 + 0.5 * axis / math.hypot(x, y, 1) for axis in (x, y, 1.0))

    return paint


def plaster(u: float, v: float) -> Color:
    return mix((0.78, 0.72, 0.61), (0.94, 0.90, 0.81), clouds(u, v))


def roof(u: float, v: float) -> Color:
    tile = mix((0.62, 0.26, 0.16), (0.80, 0.42, 0.24), chance(int(u * 8), int(v * 4)))
    return shade(tile, (0.55 + 0.45 * math.sin(math.pi * (u * 8 % 1))) * (0.6 + 0.4 * ramp(0, 0.3, v * 4 % 1)))


def wood(u: float, v: float) -> Color:
    grain = mix((0.38, 0.24, 0.13), (0.62, 0.43, 0.24), 0.6 * noise(u, v, 48, 3) + 0.4 * chance(int(u * 6), 0))
    return shade(grain, 0.5 + 0.5 * ramp(0, 0.08, u * 6 % 1))


def water(u: float, v: float) -> Color:
    return mix((0.12, 0.42, 0.55), (0.62, 0.86, 0.90), (1 - ramp(0, 0.12, abs(clouds(u, v, 6) - 0.5))) * 0.6)


def banner(u: float, v: float) -> Color:
    gold = min(u, 1 - u) < 0.07 or v > 0.94 or 0.16 < abs(u - 0.5) + 1.4 * abs(v - 0.42) < 0.27
    return shade((0.90, 0.70, 0.25) if gold else (0.60, 0.10, 0.14), 0.9 + 0.1 * noise(u, v, 16, 16))


def sky(u: float, v: float) -> Color:
    clear = mix((0.22, 0.45, 0.85), (0.78, 0.87, 0.95), ramp(0.3, 1.0, v))
    return mix(clear, (1.0, 0.99, 0.97), 0.85 * ramp(0.52, 0.75, clouds(u, v, 12)) * ramp(0.15, 0.4, v))


def leaves() -> Painter:
    rng = random.Random(1)
    spots = [(0.38 * math.sqrt(rng.random()), rng.uniform(0, math.tau), rng.random()) for _ in range(70)]
    blades = [(0.5 + r * math.cos(a), 0.5 + r * math.sin(a), a + tone, tone) for r, a, tone in spots]

    def paint(u: float, v: float) -> Color:
        for x, y, angle, tone in blades:
            along = ((u - x) * math.cos(angle) + (v - y) * math.sin(angle)) / 0.085
            aside = ((v - y) * math.cos(angle) - (u - x) * math.sin(angle)) / 0.036
            if abs(aside) < 1 - along * along:
                return (*shade(mix((0.20, 0.42, 0.12), (0.52, 0.70, 0.22), tone), 1 if aside > 0 else 0.85), 1.0)
        return (0.32, 0.52, 0.16, 0.0)

    return paint


def grass(u: float, v: float) -> Color:
    rise = 1 - v
    for blade in range(14):
        top = 0.55 + 0.43 * chance(blade, 3)
        centre = 0.15 + 0.054 * blade + (0.02 * (blade - 6.5) + 0.1 * (chance(blade, 5) - 0.5)) * rise * rise
        if abs(u - centre) < 0.03 * (1 - rise / top):
            return (*mix((0.16, 0.34, 0.10), (0.58, 0.74, 0.26), rise), 1.0)
    return (0.34, 0.52, 0.17, 0.0)


def puff(u: float, v: float) -> Color:
    return (1.0, 0.98, 0.94, (1 - ramp(0.05, 0.5, math.hypot(u - 0.5, v - 0.5))) * (0.55 + 0.45 * clouds(u, v)))


def save(name: str, width: int, height: int, paint: Painter) -> None:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    channels = len(paint(0, 0))
    lines = bytearray()
    for y in range(height):
        # Six bits a channel halve the files, and the eye does not notice.
        row = [round(min(max(c, 0), 1) * 63) * 255 // 63
               for x in range(width) for c in paint((x + 0.5) / width, (y + 0.5) / height)]
        lines += bytes([1] + [(now - left) % 256 for now, left in zip(row, [0] * channels + row)])
    header = struct.pack(">IIBBBBB", width, height, 8, 6 if channels == 4 else 2, 0, 0, 0)
    body = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(lines, 9)) + chunk(b"IEND", b"")
    (FOLDER / f"{name}.png").write_bytes(b"\x89PNG\r\n\x1a\n" + body)


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    save("paving", 512, 512, masonry((0.55, 0.52, 0.47), (0.76, 0.71, 0.62), (0.30, 0.31, 0.24), 4, 6))
    save("paving_normal", 256, 256, normals(lambda u, v: course(u, v, 4, 6)[0] + clouds(u, v, 8), 0.8))
    save("brick", 512, 512, masonry((0.66, 0.46, 0.32), (0.84, 0.68, 0.48), (0.52, 0.46, 0.38), 5, 12))
    save("brick_normal", 256, 256, normals(lambda u, v: course(u, v, 5, 12)[0], 0.8))
    for painter in (plaster, roof, wood, water, grass):
        save(painter.__name__, 256, 256, painter)
    save("leaves", 256, 256, leaves())
    save("banner", 128, 256, banner)
    save("puff", 128, 128, puff)
    save("sky", 1024, 256, sky)


if __name__ == "__main__":
    main()
