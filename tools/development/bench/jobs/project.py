"""`check`, `diff` and `report`, on copies of the sample project."""

import argparse
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from measure import ROOT, Bench, Command, Row, median, program, slower, time_text


def add_options(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--files", type=int, default=3000, help="the size of the project")


def make_project(game: Path, files: int) -> Path:
    """Shaders, textures and models in the sample's own proportions."""
    copy = 0
    while files > 0:
        for folder in ("shaders", "textures", "scenes"):
            shutil.copytree(ROOT / "samples" / folder, game / str(copy) / folder)
        files -= sum(path.is_file() and path.suffix != ".bin" for path in (game / str(copy)).rglob("*"))
        copy += 1
    tiers = (ROOT / "samples/drawcost.toml").read_text()
    (game / "drawcost.toml").write_text(tiers[tiers.index("[tiers."):])
    return game


def git(game: Path, *words: str) -> None:
    settings = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    subprocess.run([program("git"), *settings, *words], cwd=game, check=True, stdout=subprocess.DEVNULL)


def cold_check(bench: Bench) -> Iterator[Row]:
    files = bench.options.files
    small, large = (make_project(bench.scratch / str(count), count) for count in (files // 10, files))
    check: Command = [bench.built(), "check", "--no-cache"]
    yield bench.two_cores(f"`check`, {files:,} files", [*check, large])
    yield from bench.ten_times(f"`check`, {files:,} files", [*check, small], [*check, large])


def staged(bench: Bench, job: str, game: Path) -> Row:
    shader = game / "0/shaders/lit.frag"
    text = (ROOT / "samples/shaders/lit.frag").read_text()
    text = text.replace("\n", "\n#extension GL_GOOGLE_include_directive : require\n", 1)
    ours, theirs = [], []
    for _ in range(bench.options.runs * 3):
        shader.write_text(f"{text}// An edit at {time.time()}, which the cache has not seen.\n")
        git(game, "add", str(shader))
        ours.append(bench.once([bench.built(), "check", "--staged"], folder=game))
        theirs.append(bench.once([program("glslangValidator"), "-V", shader, "-o", bench.scratch / "a.spv"]))
    return slower(job, median(ours), "`glslangValidator -V`", median(theirs), at_most=1.5)


def daily_work(bench: Bench) -> Iterator[Row]:
    files = bench.options.files
    game = make_project(bench.scratch / "game", files)
    time.sleep(3)  # A file that has only just changed is always read again, by git and by drawcost.
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "First"]):
        git(game, *words)
    cold = bench.once([bench.built(), "check"], folder=game)
    warm, = bench.side_by_side([bench.built(), "check"], folder=game)
    yield Row(f"`check`, {files:,} files, cached", time_text(warm.seconds), f"cold, {time_text(cold.seconds)}",
              cold.seconds / warm.seconds)
    yield staged(bench, "`check --staged`, one shader", game)
    bench.once([bench.built(), "check", "--update-baseline"], folder=game)
    git(game, "add", "drawcost-baseline.json")
    git(game, "commit", "-qm", "Baseline", "drawcost-baseline.json")
    yield staged(bench, "`check --staged`, one shader, with a baseline", game)
    for words in (["diff"], ["diff", "HEAD"]):
        diff, = bench.side_by_side([bench.built(), *words], folder=game)
        yield slower(f"`{' '.join(words)}`, {files:,} files, cached", diff, "`check`", warm, at_most=None)


def report(bench: Bench) -> Iterator[Row]:
    page: Command = [bench.built(), "report", ROOT / "samples", "--output", bench.scratch / "report.html"]
    bench.once(page)
    cold, warm, bare = bench.side_by_side([*page, "--no-cache"], page, [*page, "--no-cache", "--no-advice"])
    yield slower("`report` of the sample", cold, "`--no-advice`", bare, at_most=None)
    yield slower("`report` of the sample, cached", warm, "cold", cold, at_most=None)


JOBS = [cold_check, daily_work, report]
