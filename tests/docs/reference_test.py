#!/usr/bin/env python3
"""Holds docs/reference to the drawcost on the PATH: its options, its configuration keys and its JSON keys."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = ROOT / "docs/reference"
LOOP = """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) uniform Blur { int taps; };
layout(binding = 1) buffer Data { float values[]; };
void main() {
    for (int i = 0; i < min(taps, 64); ++i)
        if (values[i] > 0.0) values[gl_GlobalInvocationID.x] += sin(values[i]);
}
"""
MEASURED = '[measured.plaza]\ndevice = "redmi-note-9"\nclocks = 2e6\nread_mb = 4\nwrite_mb = 2\n'


def names_in(page: str) -> set[str]:
    """Each word that a page sets as code."""
    spans = re.findall(r"`([^`\n]+)`", (REFERENCE / page).read_text(encoding="utf-8"))
    return set(re.findall(r"\w+", " ".join(spans)))


def keys_in(value: Any) -> set[str]:
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


class Reference(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def drawcost(self, command: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(["drawcost", *command.split()], cwd=self.folder, capture_output=True, encoding="utf-8",
                              env={**os.environ, "DRAWCOST_CACHE_DIR": str(self.folder / ".cache")})

    def test_the_page_of_commands_is_current_and_has_every_option(self) -> None:
        script = ROOT / "tools/development/write-reference"
        subprocess.run([sys.executable, script, "--drawcost", "drawcost", "--folder", self.folder], check=True)
        page = (REFERENCE / "commands.md").read_text(encoding="utf-8")
        self.assertEqual(page, (self.folder / "commands.md").read_text(encoding="utf-8"),
                         "run tools/development/write-reference")
        manual = self.drawcost("help --format man").stdout.replace("\\-", "-")
        self.assertEqual(set(re.findall(r"--[a-z-]+", manual)), set(re.findall(r"--[a-z][a-z-]*", page)))

    def test_each_key_of_the_configuration_and_of_frame_files_is_described(self) -> None:
        """The program names a table's keys when it meets one that is like none of them."""
        tables = {
            ("configuration.md", "drawcost.toml"): [
                "", "[baseline]", "[shaders]", "[textures]", "[textures.ui]", "[meshes]", "[tiers.low]",
                "[[overrides]]"],
            ("frame-files.md", "a.frame.toml"): [
                "", "[budget]", "[defaults]", "[attachment.hdr]", "[pass.forward]", "[pass.forward.draw.rain]",
                "[material.stone]", "[camera.gate]", "[orbit]"],
        }
        for (page, file), headers in tables.items():
            for header in headers:
                with self.subTest(file=file, table=header):
                    rest = "[pass.post]" if file == "a.frame.toml" else ""  # A frame must have a pass.
                    (self.folder / file).write_text(f"{header}\nzzzzzzzzzzzz = 1\n{rest}\n")
                    refusal = self.drawcost("frame a.frame.toml" if file == "a.frame.toml" else "check").stderr
                    (self.folder / file).unlink()
                    keys, = re.findall(r"unknown key 'z+'; choose from (.*)", refusal)
                    self.assertEqual(set(keys.split(", ")) - names_in(page), set())

    def test_each_key_of_the_json_is_described(self) -> None:
        shutil.copytree(ROOT / "samples", self.folder, dirs_exist_ok=True)
        (self.folder / "loop.comp").write_text(LOOP)
        (self.folder / "measured.toml").write_text(MEASURED)
        described = names_in("json.md")
        for command in ("shader shaders loop.comp --gpu mali-g52 --gpu amd-navi21 --lines",
                        "shader shaders/lit.frag --gpu mali-g78 --variant QUALITY=0,2",
                        "mesh scenes --tier low --advise", "texture textures/leaves.png --pixels",
                        "frame frames/courtyard.frame.toml --tier low --advise --measured measured.toml",
                        "occupancy loop.comp --gpu nvidia-tu102 --grid 100", "list gpus", "list devices"):
            with self.subTest(command):
                result = json.loads(self.drawcost(f"{command} --format json").stdout)
                self.assertEqual(keys_in(result) - described, set())
        report = json.loads(self.drawcost("report --tier low --no-advice --format json").stdout)
        report["devices"] = list(report["devices"].values())
        described |= keys_in(json.loads((REFERENCE / "check.schema.json").read_text()))
        self.assertEqual(keys_in(report) - described, set())


if __name__ == "__main__":
    unittest.main()
