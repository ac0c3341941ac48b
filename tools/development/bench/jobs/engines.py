"""Godot and Unity projects through the command, the library, the hook and the report, at two sizes."""

import argparse
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from engine_projects import ENGINES, Game
from jobs.library import DEVICE, beside_command
from jobs.project import git
from measure import Bench, Command, Missing, Row, Timing, faster, median, slower, time_text

FINDINGS = (0, 1)


def add_options(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--godot", type=Path, help="Godot 4's editor, whose import is the peer of a cold check")
    group.add_argument("--godot-game", type=Path, nargs="+", default=[], help="projects to time beside it")


def games(bench: Bench) -> Iterator[tuple[str, Game, Game]]:
    for engine, make in ENGINES.items():
        yield engine, make(bench.scratch / engine, 1), make(bench.scratch / f"{engine}-10", 10)


def growth(bench: Bench) -> Iterator[Row]:
    for engine, usual, large in games(bench):
        frame: Command = [bench.built(), "frame", "--device", DEVICE]
        check: Command = [bench.built(), "check", "--no-cache"]
        report: Command = [bench.built(), "report", "--no-cache", "--output", bench.scratch / "report.html"]
        yield from bench.ten_times(f"{engine}, `frame`", [*frame, usual.level], [*frame, large.level])
        yield from bench.ten_times(f"{engine}, `frame --advise`", [*frame, "--advise", usual.level],
                                   [*frame, "--advise", large.level])
        yield from bench.ten_times(f"{engine}, `check`", [*check, usual.folder], [*check, large.folder], FINDINGS)
        yield from bench.ten_times(f"{engine}, `report`", [*report, usual.folder], [*report, large.folder])


def library(bench: Bench) -> Iterator[Row]:
    for engine, *both in games(bench):
        for size, game in zip(("usual", "tenfold"), both):
            yield beside_command(bench, f"a {size} {engine} level", "frame", game.level)


def staged_material(bench: Bench, game: Game) -> Timing:
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "First"]):
        git(game.folder, *words)
    time.sleep(3)  # A file that has only just changed is always read again.
    bench.once([bench.built(), "check"], folder=game.folder, statuses=FINDINGS)
    runs = []
    for _ in range(bench.options.runs):
        with game.material.open("a") as material:
            material.write("\n")
        git(game.folder, "add", str(game.material))
        runs.append(bench.once([bench.built(), "check", "--staged"], folder=game.folder, statuses=FINDINGS))
    return median(runs)


def daily_work(bench: Bench) -> Iterator[Row]:
    for engine, usual, large in games(bench):
        small, big = (staged_material(bench, game) for game in (usual, large))
        yield slower(f"{engine}, `check --staged` of a material in every level", big, "a tenth", small, at_most=12)
        for words in (["check"], ["report", "--output", str(bench.scratch / "report.html")]):
            bench.once([bench.built(), *words], folder=usual.folder, statuses=FINDINGS)
            [warm] = bench.side_by_side([bench.built(), *words], folder=usual.folder, statuses=FINDINGS)
            yield Row(f"{engine}, `{words[0]}`, cached", time_text(warm.seconds))


def against_godot(bench: Bench) -> Iterator[Row]:
    if not bench.options.godot:
        raise Missing("give --godot")
    for source in bench.options.godot_game:
        ours, theirs = (shutil.copytree(source, bench.scratch / side / source.name) for side in ("ours", "theirs"))
        import_anew = 'rm -rf "$1/.godot"; "$0" --headless --import --path "$1"'
        checked, imported = bench.side_by_side([bench.built(), "check", "--no-cache", ours],
                                               ["sh", "-c", import_anew, bench.options.godot, theirs],
                                               statuses=(*FINDINGS, 2))
        yield faster(f"Cold `check` of {source.name}", checked, "Godot's import", imported, at_least=10)


JOBS = [growth, library, daily_work, against_godot]
