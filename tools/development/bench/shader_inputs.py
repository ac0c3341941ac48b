"""Shaders to time: generated ones, and those of a corpus."""

import random
import re
import struct
import subprocess
from functools import cache
from pathlib import Path

from measure import program

INTERFACE = """precision highp float;
layout(location = 0) in vec4 uv; layout(location = 1) in mediump vec4 tint; layout(location = 0) out vec4 color;
layout(binding = 0, std140) uniform Lights { vec4 lights[8]; int count; }; layout(binding = 1) uniform sampler2D map;
"""
STATEMENTS = (
    "c += texture(map, uv.xy * {0} + c.zw) * tint;",
    "c.xyz += pow(max(dot(normalize(uv.xyz), lights[1].xyz), 0.0), {0}) * c.xyz;",
    "c = mix(c, lights[2] * {0}, smoothstep(0.2, 0.8, c.w));",
    "if (c.x > {0}) c = sin(c) * uv + texture(map, c.xy);",
    "c.xyz = reflect(c.xyz, normalize(cross(uv.xyz, lights[3].xyz))) * {0};",
    "for (int i = 0; i < 3; ++i) c += lights[i] / ({0} + distance(uv, lights[i]));",
    "c = clamp(c * {0} - uv, 0.0, 1.0) * tint;")


def write_shader(path: Path, statements: int, seed: int = 0, calls: int = 1) -> Path:
    """A fragment shader that calls one function so many times. It reads the macro SCALE, if that is defined."""
    chance = random.Random(seed)
    body = "\n".join(chance.choice(STATEMENTS).format(f"{chance.uniform(0.5, 9):.3f}") for _ in range(statements))
    path.write_text(f"#version 310 es\n{INTERFACE}#ifndef SCALE\n#define SCALE 1\n#endif\n"
                    f"vec4 shade(vec4 c) {{\n{body}\nreturn c; }}\n"
                    f"void main() {{ color = uv * float(SCALE); {'color = shade(color); ' * calls}}}\n")
    return path


def generated_shaders(folder: Path, count: int) -> list[Path]:
    """Mostly short, as in a game."""
    folder.mkdir()
    return [write_shader(folder / f"{seed}.frag", 2 + (seed % 10) ** 2 // 5, seed) for seed in range(count)]


def to_spirv(shader: Path) -> Path | None:
    output = shader.with_suffix(".spv")
    run = subprocess.run([program("glslangValidator"), "-V", shader, "-o", output], capture_output=True, check=False)
    return output if run.returncode == 0 else None


def to_glsl_es(module: Path, output: Path) -> Path | None:
    run = subprocess.run([program("spirv-cross"), "--es", "--version", "310", module, "--output", output],
                         capture_output=True, check=False)
    return output if run.returncode == 0 else None


def inlined_size(module: Path) -> int:
    """The instructions of a module's entry point, with every call replaced by its function."""
    op_entry_point, op_function, op_call = 15, 54, 57
    data = module.read_bytes()
    words = struct.unpack(f"<{len(data) // 4}I", data)
    bodies: dict[int, list[int]] = {}
    body: list[int] = []  # For each instruction, the function that it calls, or 0.
    at, entry = 5, 0
    while at < len(words):
        op = words[at] & 0xFFFF
        if op == op_entry_point:
            entry = words[at + 2]
        if op == op_function:
            body = bodies[words[at + 2]] = []
        body.append(words[at + 3] if op == op_call else 0)
        at += words[at] >> 16

    @cache
    def size(function: int) -> int:
        return sum(size(callee) if callee else 1 for callee in bodies[function])
    return size(entry)


@cache
def with_includes(path: Path) -> str:
    """libretro pastes each include in, whatever conditions stand around it."""
    text = path.read_text(errors="replace") if path.is_file() else ""
    return re.sub(r'(?m)^#include "(.*)".*$', lambda line: with_includes((path.parent / str(line[1])).resolve()), text)


def libretro_fragment(path: Path, output: Path) -> Path | None:
    """The SPIR-V of a .slang file's fragment stage."""
    shared, *parts = re.split(r"(?m)^#pragma stage (\w+)", with_includes(path))
    own = [text for stage, text in zip(parts[::2], parts[1::2]) if stage == "fragment"]
    output.write_text(shared + "".join(own))
    return to_spirv(output)
