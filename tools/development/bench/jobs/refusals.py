"""How soon a small file that asks for too much is refused, under a cap of 2 GB of address space."""

import argparse
import json
import re
import struct
from collections.abc import Iterator
from pathlib import Path

from generated import write_png, write_terrain
from measure import Bench, Row, program, time_text

Case = tuple[str, list[str | Path]]
REASON = re.compile(r"limit|cycle|over \d|to [\d,]+|cut off")
HEADER = "#version 450\nlayout(location = 0) in vec4 v; layout(location = 0) out vec4 c;\n"


def add_options(group: argparse._ArgumentGroup) -> None:
    """Its inputs are generated."""


def written(bench: Bench, name: str, content: str | bytes) -> Path:
    path = bench.scratch / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def hole(bench: Bench, name: str, start: bytes, size: int) -> Path:
    with written(bench, name, start).open("r+b") as file:
        file.truncate(size)
    return bench.scratch / name


def refused(bench: Bench, cases: Iterator[Case]) -> Iterator[Row]:
    for name, words in cases:
        timing, = bench.side_by_side([program("prlimit"), "--as=2000000000", bench.built(), *words], statuses=(2,))
        # A mistyped case, or running out of memory, is an error too.
        if not REASON.search(message := (bench.scratch / "stderr").read_text()):
            raise RuntimeError(f"{name} is refused for another reason: {message}")
        yield Row(f"Refusing {name}", f"{time_text(timing.seconds)}, {timing.megabytes:.0f} MB", "1 s", timing.seconds,
                  at_most=1)


def shader_cases(bench: Bench) -> Iterator[Case]:
    def shader(text: str, *more: str) -> list[str | Path]:
        return ["shader", written(bench, "a.frag", HEADER + text), "--gpu", "mali-g78", "--no-cache", *more]

    def doubling(leaf: str, levels: int) -> str:
        calls = "".join(f"void f{n + 1}() {{ f{n}(); f{n}(); }}\n" for n in range(levels))
        return f"void f0() {{ {leaf} }}\n{calls}void main() {{ c = v; f{levels}(); }}"

    yield "a shader of 100 MB", ["shader", hole(bench, "big.frag", b"", 100_000_000), "--gpu", "mali-g78"]
    written(bench, "cycle.h", '#include "cycle.h"\n')
    yield "an include cycle", shader('#include "cycle.h"\nvoid main() {}')
    for level in range(41):
        written(bench, f"{level}.h", f'#include "{level + 1}.h"\n' * 2 * (level < 40))
    yield "includes that double", shader('#include "0.h"\nvoid main() {}')
    macros = "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(40))
    yield "macros that double", shader(f"#define A0 c = v;\n{macros}void main() {{ A40 }}")
    yield "calls that double", shader(doubling("c = sin(c) * v;", 60))
    yield "loops of too many trips", shader(doubling("for (float i = 0.0; i < 1e6; ++i) c = sin(c);", 8))
    yield "a billion variants", shader("".join(f"#ifdef K{n}\n#endif\n" for n in range(30)) + "void main() { c = v; }",
                                       *(f"--variant=K{n}" for n in range(30)))


def asset_cases(bench: Bench) -> Iterator[Case]:
    def model(**members: object) -> list[str | Path]:
        return ["mesh", written(bench, "a.gltf", json.dumps({"asset": {"version": "2.0"}, **members}))]

    yield "a GLB of 5 GB", ["mesh", hole(bench, "big.glb", b"glTF", 5_000_000_000)]
    yield "a node cycle", model(scenes=[{"nodes": [0]}], nodes=[{"children": [1]}, {"children": [0]}])
    yield "a billion vertices of zeros", model(accessors=[{"componentType": 5126, "type": "VEC3", "count": 10**9}],
                                               meshes=[{"primitives": [{"attributes": {"POSITION": 0}}]}])
    yield "nine million nodes", model(scenes=[{"nodes": [0] * 3000}],
                                      nodes=[{"children": [n + 1]} for n in range(3000)] + [{}])
    nodes = "".join(f'<node id="n{n}">' + f'<instance_node url="#n{n + 1}"/>' * 2 + "</node>" for n in range(40))
    yield "Collada nodes that double", ["mesh", written(bench, "a.dae", (
        f'<COLLADA version="1.4.1"><library_nodes>{nodes}<node id="n40"/></library_nodes><library_visual_scenes>'
        '<visual_scene id="s"><node><instance_node url="#n0"/></node></visual_scene></library_visual_scenes>'
        '<scene><instance_visual_scene url="#s"/></scene></COLLADA>'))]
    png = write_png(bench.scratch / "a.png", 4, 0).read_bytes()
    yield "a PNG that claims 16,000x16,000", [
        "texture", "--pixels", written(bench, "a.png", png[:16] + struct.pack(">II", 16_000, 16_000) + png[24:])]


def frame_cases(bench: Bench) -> Iterator[Case]:
    def frame(triangles: int, text: str) -> list[str | Path]:
        write_terrain(bench.scratch / "a.glb", triangles)
        return ["frame", written(bench, "a.frame.toml", f"scene = 'a.glb'\n{text}\n"), "--device", "honor-v20"]

    yield "a resolution of 100,000x100,000", frame(2, "resolution = '100000x100000'")
    yield "a 16K target with 8 samples", frame(2, "resolution = '16384x16384'\nattachment.screen.samples = 8")
    copies = "[pass.main]\nkind = 'forward'\ninstances = "
    yield "a billion triangles", frame(10_000, f"{copies}100_000")
    yield "a billion instances", frame(2, f"{copies}1_000_000_000")
    yield "a million copies in one place", frame(2, f"{copies}1_000_000\nspacing = [0, 0, 0]")


def shaders(bench: Bench) -> Iterator[Row]:
    return refused(bench, shader_cases(bench))


def assets(bench: Bench) -> Iterator[Row]:
    return refused(bench, asset_cases(bench))


def frames(bench: Bench) -> Iterator[Row]:
    return refused(bench, frame_cases(bench))


JOBS = [shaders, assets, frames]
