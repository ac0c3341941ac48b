"""The library beside the command, and the command's start-up."""

import argparse
import statistics
from collections.abc import Iterator
from pathlib import Path

from generated import write_terrain
from measure import ROOT, Bench, Command, Row, Timing, faster, program, slower, time_text
from shader_inputs import to_spirv, write_shader

DEVICE = "pixel-6"


def add_options(group: argparse._ArgumentGroup) -> None:
    """Its inputs are generated."""


def beside_command(bench: Bench, job: str, kind: str, file: Path) -> Row:
    """A host's later calls, which have their models and workers ready, against a whole run of the command."""
    option, target = ("--gpu", "mali-g78") if kind == "shader" else ("--device", DEVICE)
    [command] = bench.side_by_side([bench.built(), kind, file, option, target])
    bench.once([bench.built("call_library"), kind, file, target, str(1 + bench.options.runs)])
    first, *later = map(float, (bench.scratch / "stdout").read_text().split())
    return faster(f"Library, {job} (first call {time_text(first)})", Timing(statistics.median(later)), "the command",
                  command, at_least=None)


def shaders(bench: Bench) -> Iterator[Row]:
    for statements in (10, 2000):
        glsl = write_shader(bench.scratch / f"{statements}.frag", statements)
        for language, file in (("GLSL", glsl), ("SPIR-V", to_spirv(glsl))):
            assert file
            yield beside_command(bench, f"{language} of {statements:,} statements", "shader", file)


def meshes(bench: Bench) -> Iterator[Row]:
    for triangles in (1000, 1_000_000):
        model = write_terrain(bench.scratch / f"{triangles}.glb", triangles)
        yield beside_command(bench, f"a mesh of {triangles:,} triangles", "mesh", model)


def frames(bench: Bench) -> Iterator[Row]:
    for triangles in (1000, 1_000_000):
        model = write_terrain(bench.scratch / f"{triangles}.glb", triangles)
        yield beside_command(bench, f"a frame of {triangles:,} triangles", "frame", model)


def start_up(bench: Bench) -> Iterator[Row]:
    def each_run(*commands: Command) -> list[Timing]:
        """One run is too short to time, so a shell makes many."""
        runs = 50
        loop = f'for run in $(seq {runs}); do "$@" || exit; done'
        timings = bench.side_by_side(*(["sh", "-c", loop, "sh", *command] for command in commands))
        return [Timing(timing.seconds / runs, megabytes=timing.megabytes) for timing in timings]

    spirv = to_spirv(write_shader(bench.scratch / "small.frag", 10))
    assert spirv
    drawcost = bench.built()
    nothing, ours, theirs = each_run([program("true")], [drawcost, "--version"],
                                     [program("glslangValidator"), "--version"])
    yield slower(f"Start-up: `--version`, in {ours.megabytes:.1f} MB", ours, "`true`", nothing, at_most=None)
    yield faster("Start-up: `--version`", ours, "glslangValidator's", theirs, at_least=None)
    smallest: dict[str, Command] = {
        "`shader`, small SPIR-V": ["shader", spirv, "--gpu", "mali-g78"],
        "`mesh`, 1,000 triangles": ["mesh", write_terrain(bench.scratch / "small.glb", 1000), "--device", DEVICE],
        "`texture`, one PNG": ["texture", ROOT / "samples/textures/brick.png"],
        "`occupancy`": ["occupancy", "--gpu", "nvidia-tu102", "--block", "256"]}
    for job, timing in zip(smallest, each_run(*([drawcost, *words] for words in smallest.values()))):
        yield slower(f"Start-up: {job}", timing, "`--version`", ours, at_most=None)


JOBS = [shaders, meshes, frames, start_up]
