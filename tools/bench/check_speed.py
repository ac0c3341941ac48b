#!/usr/bin/env python3
"""Times `drawcost check` on copies of the sample project: cold against warm, and --staged against glslangValidator."""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def seconds(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def make_project(game: Path, files: int) -> None:
    """Shaders, textures and models in the sample's own proportions."""
    copy = 0
    while files > 0:
        for folder in ("shaders", "textures", "scenes"):
            shutil.copytree(ROOT / "samples" / folder, game / str(copy) / folder)
        files -= sum(path.is_file() and path.suffix != ".bin" for path in (game / str(copy)).rglob("*"))
        copy += 1
    tiers = (ROOT / "samples/drawcost.toml").read_text()
    (game / "drawcost.toml").write_text(tiers[tiers.index("[tiers."):])


def time_staged(drawcost: str, game: Path, runs: int) -> None:
    shader = game / "0/shaders/lit.frag"
    text = shader.read_text().replace("\n", "\n#extension GL_GOOGLE_include_directive : require\n", 1)
    ours, theirs = [], []
    for run in range(runs):
        shader.write_text(f"{text}// Edit {run} at {time.time()}, which the cache has not seen.\n")
        seconds(["git", "add", str(shader)], game)
        ours.append(seconds([drawcost, "check", "--staged"], game))
        theirs.append(seconds(["glslangValidator", "-V", str(shader), "-o", os.devnull], game))
    staged, compiler = statistics.median(ours), statistics.median(theirs)
    print(f"--staged {staged * 1e3:.0f} ms, glslangValidator {compiler * 1e3:.0f} ms: {staged / compiler:.2f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--drawcost", default=ROOT / "build/drawcost")
    options = parser.parse_args()
    drawcost = str(Path(options.drawcost).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        game = Path(scratch) / "game"
        os.environ["DRAWCOST_CACHE_DIR"] = str(Path(scratch) / "cache")
        make_project(game, options.files)
        commit = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit"]
        time.sleep(3)  # A file that has only just changed is always read again, by git and by drawcost.
        for command in (["git", "init", "-q"], ["git", "add", "."], [*commit, "-qm", "First"]):
            seconds(command, game)
        cold = seconds([drawcost, "check"], game)
        warm = statistics.median(seconds([drawcost, "check"], game) for _ in range(5))
        print(f"{options.files} files: cold {cold:.2f} s, warm {warm:.3f} s: {cold / warm:.0f} times")
        time_staged(drawcost, game, options.runs)
        for command in ([drawcost, "check", "--update-baseline"], ["git", "add", "."], [*commit, "-qm", "Baseline"]):
            seconds(command, game)
        time_staged(drawcost, game, options.runs)


if __name__ == "__main__":
    main()
