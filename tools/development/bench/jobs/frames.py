"""`drawcost frame`, and its rasteriser beside llvmpipe."""

import argparse
import json
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from generated import write_terrain
from measure import ROOT, Bench, Command, Row, Timing, faster, slower, time_text

COURTYARD = ROOT / "samples/scenes/courtyard.gltf"
SAMPLE = ROOT / "samples/frames/courtyard.frame.toml"
FULL_HD = "1920x1080"


def add_options(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--scene", type=Path, action="append", help="a model to draw copies of; may be repeated")
    group.add_argument("--avx2", action="store_true", help="leave AVX-512 unused, as llvmpipe does")
    group.add_argument("--processor-time", action="store_true", help="for frames with shaders, on a busy machine")
    group.add_argument("--frame", type=Path, nargs="+", default=[], help="more frame files to time beside llvmpipe")


def against_llvmpipe(bench: Bench) -> Iterator[Row]:
    os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
    mode = "speed-avx2" if bench.options.avx2 else "speed"
    for scene in bench.options.scene or [COURTYARD]:
        for wanted in (250_000, 1_000_000):
            bench.once([bench.built("compare_llvmpipe"), mode, "2310x1080", str(wanted), scene])
            triangles, *seconds = (bench.scratch / "stdout").read_text().split()
            drawing, counting, estimating = (Timing(float(each)) for each in seconds)
            job = f"{scene.stem}, {int(triangles):,} triangles"
            yield faster(f"{job}: counting", counting, "llvmpipe", drawing)
            yield faster(f"{job}: the whole estimate", estimating, "llvmpipe", drawing, at_least=1)


def frame_command(bench: Bench, path: Path, *more: str | Path) -> Command:
    return [bench.built(), "frame", path, "--device", "honor-v20", *more]


def with_shaders(bench: Bench, frame: Path) -> list[Row]:
    clock = "processor-time" if bench.options.processor_time else "speed"
    bench.once([bench.built("replay_llvmpipe"), clock, FULL_HD, frame])
    took = {job: Timing(seconds) for job, seconds in json.loads((bench.scratch / "stdout").read_text()).items()}
    command = frame_command(bench, frame, "--resolution", FULL_HD)
    estimate, image = bench.side_by_side(command, [*command, "--image", bench.scratch / "frame.png"])
    if bench.options.processor_time:
        estimate, image = Timing(estimate.cpu_seconds), Timing(image.cpu_seconds)
    return [faster("counting", took["count"], "llvmpipe's later frames", took["draw"]),
            faster("the estimate, with our compiler", took["estimate"], "the same", took["draw"]),
            slower("the picture", took["image"], "the same", took["draw"], at_most=4),
            faster("the whole command", estimate, "llvmpipe's start and first frame", took["first_draw"]),
            slower("the whole command with `--image`", image, "the same", took["first_draw"], at_most=4)]


def shaders_against_llvmpipe(bench: Bench) -> Iterator[Row]:
    os.environ.update(LIBGL_ALWAYS_SOFTWARE="1", MESA_SHADER_CACHE_DISABLE="true")
    for row in with_shaders(bench, SAMPLE):
        yield replace(row, job=f"The sample's frame: {row.job}")
    for rows in zip(*(with_shaders(bench, frame) for frame in bench.options.frame)):
        ranked = sorted(zip(rows, bench.options.frame), key=lambda each: each[0].ratio or 0,
                        reverse=rows[0].at_most is not None)
        median, (worst, frame) = ranked[(len(ranked) - 1) // 2][0], ranked[0]
        met = sum(not row.is_missed for row in rows)
        yield replace(median, job=f"The median of {len(rows)} frames, of which {met} meet the target: {median.job}")
        yield replace(worst, job=f"The worst of them, {frame.name}")


def write_town(path: Path, draws: int) -> Path:
    """One small mesh, drawn by each of so many nodes."""
    glb = write_terrain(path.with_suffix(".glb"), 50).read_bytes()
    end_of_json = 20 + int.from_bytes(glb[12:16], "little")
    document = json.loads(glb[20:end_of_json])
    path.with_suffix(".bin").write_bytes(glb[end_of_json + 8:])
    document["buffers"][0]["uri"] = path.with_suffix(".bin").name
    side = int(draws ** 0.5)
    document["nodes"] = [{"mesh": 0, "translation": [node % side, node // side, 0]} for node in range(draws)]
    document["scenes"] = [{"nodes": list(range(draws))}]
    path.write_text(json.dumps(document))
    return path


def growth(bench: Bench) -> Iterator[Row]:
    small, large = (write_terrain(bench.scratch / f"{count}.glb", count) for count in (1_000_000, 10_000_000))
    yield from bench.ten_times("`frame`, 10M triangles", frame_command(bench, small), frame_command(bench, large))
    small, large = (write_town(bench.scratch / f"town-{count}.gltf", count) for count in (5_000, 50_000))
    yield from bench.ten_times("`frame --format json`, 50,000 draws", frame_command(bench, small, "--format", "json"),
                               frame_command(bench, large, "--format", "json"))


def huge_mesh(bench: Bench) -> Iterator[Row]:
    frame = frame_command(bench, write_terrain(bench.scratch / "huge.glb", 20_000_000))
    plain, advised = bench.side_by_side(frame, [*frame, "--advise"])
    yield slower("`frame --advise`, 20M triangles", advised, "without", plain, at_most=5)
    yield Row("The same: memory", f"{advised.megabytes:.0f} MB", f"without, {plain.megabytes:.0f} MB",
              advised.megabytes / plain.megabytes, at_most=1.5)


def many_views(bench: Bench) -> Iterator[Row]:
    frame = bench.scratch / "orbit.frame.toml"
    frame.write_text(f"scene = {json.dumps(str(COURTYARD))}\npreset = 'mobile-forward'\norbit.views = 250\n"
                     "resolution = '3840x2160'\n")
    yield bench.two_cores("`frame`, 250 views at 4K", frame_command(bench, frame, "--format", "json"))


def sample_frame(bench: Bench) -> Iterator[Row]:
    frame: Command = [bench.built(), "frame", SAMPLE, "--tier", "mid"]
    plain, advised, pictured = bench.side_by_side(frame, [*frame, "--advise"], [*frame, "--pictures", bench.scratch])
    yield Row("`frame`, the sample's seven passes and its GLSL", time_text(plain.seconds))
    yield slower("The same with `--advise`", advised, "without", plain, None)
    yield slower("The same with `--pictures`", pictured, "without", plain, None)


JOBS = [against_llvmpipe, shaders_against_llvmpipe, growth, huge_mesh, many_views, sample_frame]
