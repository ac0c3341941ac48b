#!/usr/bin/env python3
"""Follows each guide with the drawcost on the PATH, and each link of the manual.

A `console` block holds commands, each with lines that it prints. A `toml` or `glsl` block is added to the file that
its first line names. The `sh` blocks of the guide to installing need root or a whole build, so the test of the packages
covers them.
"""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GUIDES = ROOT / "docs/guides"
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.S | re.M)


def without_figures(text: str) -> str:
    """Figures move with the model, and with them their prefixes, plurals, bars and columns."""
    return re.sub(r"[\d.,]+( ?[kMG](?=B|\b))?|s\b|[█░ ]", "", text)


def prose_of(page: Path) -> str:
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page: Path) -> set[str]:
    titles = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


class Guides(unittest.TestCase):
    def shell(self, command: str, game: Path, exit_code: int = 0) -> str:
        environment = {"PATH": os.environ["PATH"], "HOME": str(game.parent), "LC_ALL": "C.UTF-8"}
        result = subprocess.run(["bash", "-ec", command], cwd=game, env=environment, encoding="utf-8",
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, exit_code, f"{command}\n{result.stdout}")
        return result.stdout

    def copy_samples(self, guide: Path) -> Path:
        home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="drawcost 测试 ")))
        (home / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.com\n")
        left_out = ["drawcost.toml", "frames", "README.md"] if guide.stem == "gate-a-project" else []
        shutil.copytree(ROOT / "samples", home / "game", ignore=shutil.ignore_patterns(*left_out))
        self.shell("git init -q", home / "game")
        return home / "game"

    def follow(self, guide: Path) -> None:
        game = self.copy_samples(guide)
        commands = 0
        for language, block in BLOCK.findall(guide.read_text(encoding="utf-8")):
            if language in ("toml", "glsl"):
                with (game / block.splitlines()[0].split()[-1]).open("a", encoding="utf-8") as file:
                    file.write("\n" + block)
            elif language == "console":
                self.assertTrue(block.startswith("$ "), block)
                for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
                    command, *shown = step.splitlines()
                    printed = self.shell(command, game, 1 if " error: " in step else 0)
                    commands += 1
                    for line in shown:
                        self.assertIn(without_figures(line), without_figures(printed), f"{line}\n{printed}")
            else:
                self.assertEqual((guide.stem, language), ("install", "sh"), "no test runs this block")
        self.assertGreater(commands, 0)

    def test_each_command_prints_what_its_guide_shows(self) -> None:
        guides = sorted(GUIDES.glob("*.md"))
        self.assertTrue(guides)
        for guide in guides:
            with self.subTest(guide.name):
                self.follow(guide)

    def test_the_guides_are_short(self) -> None:
        words = sum(len(guide.read_text(encoding="utf-8").split()) for guide in GUIDES.glob("*.md"))
        self.assertIn(words, range(1, 6000))

    def test_each_link_resolves_and_the_readme_names_each_page(self) -> None:
        pages = sorted((ROOT / "docs").rglob("*.md"))
        named = set()
        for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *pages]:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
                target = (page.parent / path).resolve() if path else page
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))
                if page == ROOT / "README.md":
                    named.add(target)
        self.assertEqual(set(pages) - named, set())


if __name__ == "__main__":
    unittest.main()
