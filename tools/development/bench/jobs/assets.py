"""`drawcost mesh` and `drawcost texture`."""

import argparse
import shutil
from collections.abc import Iterator
from pathlib import Path

from generated import linked_copies, write_png, write_terrain
from measure import Bench, Command, Missing, Row, faster, program

# The two libraries take a whole folder in one process, which their commands cannot.
EACH_FILE = "(async () => {{ {}; for (const file of process.argv.slice(1)) {}; }})()"
VALIDATE = EACH_FILE.format("const validator = require('gltf-validator')",
                            "await validator.validateBytes(new Uint8Array(require('fs').readFileSync(file)))")
INSPECT = EACH_FILE.format(
    "const io = new (require('@gltf-transform/core').NodeIO)()"
    ".registerExtensions(require('@gltf-transform/extensions').ALL_EXTENSIONS)",
    "require('@gltf-transform/functions').inspect(await io.read(file))")


def add_options(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--npm", type=Path, help="a folder where @gltf-transform/cli and gltf-validator are installed")
    group.add_argument("--glb", type=Path, help="a corpus, whose GLBs under 1 MB are timed beside the generated ones")
    group.add_argument("--png", type=Path, help="likewise, of PNGs over 50 kB")


def against_peers(bench: Bench, job: str, ours: Path, files: list[Path], at_least: float = 4) -> Row:
    """Each peer runs once, until it has lost to an earlier one, and the fastest is then timed beside us."""
    if not bench.options.npm:
        raise Missing("give --npm")
    peers: dict[str, Command] = {
        "gltf-validator": [program("node"), "-e", VALIDATE, *files],
        "gltf-transform inspect": [program("node"), "-e", INSPECT, *files],
        "assimp info": ["sh", "-c", 'for file; do "$0" info "$file" || true; done', program("assimp"), *files]}
    folder = bench.options.npm
    seconds: dict[str, float] = {}
    for peer, command in peers.items():
        limit = min(seconds.values(), default=0)  # To `timeout`, 0 is none.
        seconds[peer] = bench.once(["timeout", str(limit), *command], 1, folder, (0, 124)).seconds
    name = min(seconds, key=seconds.__getitem__)
    mine, theirs = bench.side_by_side([bench.built(), "mesh", ours], peers[name], cores=1, folder=folder)
    return faster(job, mine, name, theirs, at_least)


def large_models(bench: Bench) -> Iterator[Row]:
    models = {count: write_terrain(bench.scratch / f"{count}.glb", count * 1_000_000) for count in (1, 10)}
    for count, model in models.items():
        used, size = bench.once([bench.built(), "mesh", model]).megabytes, model.stat().st_size / 1e6
        yield Row(f"`mesh`, {count}M triangles: memory", f"{used:.0f} MB", f"the file, {size:.0f} MB", used / size,
                  at_most=1.5)
    command: Command = [bench.built(), "mesh"]
    yield from bench.ten_times("`mesh`, 10M triangles", [*command, models[1]], [*command, models[10]])
    for count, model in models.items():
        yield against_peers(bench, f"`mesh`, {count}M triangles", model, [model], at_least=10)
        ours, theirs = bench.side_by_side([*command, model], [program("node"), "-e", VALIDATE, model],
                                          folder=bench.options.npm)
        yield faster("The same, with every core", ours, "gltf-validator", theirs, at_least=10)


def small_models(bench: Bench) -> Iterator[Row]:
    props = [write_terrain(bench.scratch / f"{seed}.glb", 200 + seed * seed * 50, seed) for seed in range(20)]
    few, many = (linked_copies(props, bench.scratch / str(count), count) for count in (800, 8000))
    yield bench.two_cores("`mesh`, 8,000 GLBs", [bench.built(), "mesh", many])
    yield from bench.ten_times("`mesh`, 8,000 GLBs", [bench.built(), "mesh", few], [bench.built(), "mesh", many])
    folder = linked_copies(props, bench.scratch / "props", 200)
    yield against_peers(bench, "`mesh`, 200 GLBs of up to 18,000 triangles", folder, sorted(folder.iterdir()))


def corpus_models(bench: Bench) -> Iterator[Row]:
    """Not those with Draco or meshopt, which the validator does not decode."""
    if not bench.options.glb:
        raise Missing("give --glb")
    folder = bench.scratch / "corpus"
    folder.mkdir()
    for index, file in enumerate(sorted(bench.options.glb.rglob("*.glb"))):
        if file.stat().st_size < 1_000_000 and b"_compression" not in file.read_bytes():
            shutil.copy(file, folder / f"{index}.glb")
    files = sorted(folder.iterdir())
    yield against_peers(bench, f"`mesh`, {len(files)} small GLBs of the corpus", folder, files)


def many_primitives(bench: Bench) -> Iterator[Row]:
    usual, large = (write_terrain(bench.scratch / f"{count}.glb", 8, meshes=count) for count in (10_000, 100_000))
    command: Command = [bench.built(), "mesh", "--format", "json"]
    yield from bench.ten_times("`mesh`, 100,000 primitives as JSON", [*command, usual], [*command, large])


def pixels(bench: Bench, name: str, files: list[Path]) -> Row:
    ours, theirs = bench.side_by_side([bench.built(), "texture", "--pixels", *files],
                                      [program("identify"), "-format", "%[opaque]", *files], cores=1)
    return faster(f"`texture --pixels`, {name}", ours, "`identify -format %[opaque]`", theirs)


def textures(bench: Bench) -> Iterator[Row]:
    images = [write_png(bench.scratch / f"{seed}.png", 256 << seed % 3, seed) for seed in range(6)]
    some, few, many = (linked_copies(images, bench.scratch / str(count), count) for count in (150, 2000, 20_000))
    command: Command = [bench.built(), "texture"]
    yield from bench.ten_times("`texture`, 20,000 PNGs", [*command, few], [*command, many])
    yield bench.two_cores("`texture --pixels`, 150 PNGs", [*command, "--pixels", some])
    ours, theirs = bench.side_by_side([*command, few], [program("identify"), "-ping", *sorted(few.iterdir())], cores=1)
    yield faster("`texture`, 2,000 PNGs", ours, "ImageMagick's `identify -ping`", theirs)
    yield pixels(bench, "150 PNGs of noise", sorted(some.iterdir()))
    if bench.options.png:
        files = sorted(file for file in bench.options.png.rglob("*.png") if file.stat().st_size > 50_000)
        yield pixels(bench, f"{len(files)} PNGs of the corpus", files)


JOBS = [large_models, small_models, corpus_models, many_primitives, textures]
