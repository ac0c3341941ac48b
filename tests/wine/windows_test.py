#!/usr/bin/env python3
"""Uses the drawcost.exe of $BUILD_FOLDER as a user of Windows would, under Wine.

It signals only the processes that it starts.
"""

import contextlib
import json
import os
import pty
import re
import select
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

BUILD = Path(os.environ["BUILD_FOLDER"])
RUN = BUILD / "tests/wine/run"
DEVICES = BUILD / "tests/wine/prefix/dosdevices"
PROGRAM = BUILD / "drawcost.exe"

CONFIG = "[tiers.phone]\ndevices = 'honor-v20'\nbudgets = { pixel_cycles = 3, texture_samples = 99 }\n"
SHADER = """#version 300 es
precision mediump float;
#include "HEADER"
uniform sampler2D image;
in vec4 start;
out vec4 color;
void main() {
    color = start;
    for (int i = 0; i < TAPS; ++i) color = texture(image, color.xy);
}
"""
SLOW_SHADER = SHADER.replace("HEADER", "Fx/Taps.h").replace(
    "}", "".join(f"color = sin(color) * {index}.0 + float(N);\n" for index in range(2000)) + "}")


def on_windows(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def processes_in(folder: Path, name: str) -> list[Path]:
    """Wine's processes are no children of the one that starts them, but they share its working folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cwd").readlink() == folder and name.encode() in (process / "cmdline").read_bytes():
                found.append(process)
    return found


class Game(unittest.TestCase):
    """Fx/Blur.frag takes 1 cycle of the 3 that it may, and 4 with 8 taps."""

    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="drawcost 测试 "))).resolve()
        self.game = self.home / "Game"
        self.environment = {"PATH": f"{BUILD}:{os.environ['PATH']}", "HOME": str(self.home),
                            "DRAWCOST_CACHE_DIR": on_windows(self.home / "cache")}
        (self.home / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.com\n")
        self.write("drawcost.toml", CONFIG)
        self.write("Fx/Blur.frag", SHADER.replace("HEADER", "Taps.h"))
        self.set_taps(2)

    def write(self, name: str, text: str) -> None:
        (self.game / name).parent.mkdir(parents=True, exist_ok=True)
        (self.game / name).write_text(text)

    def set_taps(self, taps: int, name: str = "Fx/Taps.h") -> None:
        self.write(name, f"#define TAPS {taps}\n")

    def run_in_game(self, command: list[str | Path], exit_code: int = 0) -> str:
        result = subprocess.run(command, cwd=self.game, env=self.environment, stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, exit_code, f"{command}\n{result.stdout.decode(errors='replace')}")
        return result.stdout.decode()

    def drawcost(self, *words: str, exit_code: int = 0) -> str:
        return self.run_in_game([RUN, PROGRAM, *words], exit_code)

    def cmd(self, line: str, exit_code: int = 0) -> str:
        return self.run_in_game([RUN, "cmd", "/c", line], exit_code)

    def git(self, *words: str, exit_code: int = 0) -> str:
        return self.run_in_game(["git", *words], exit_code)

    def commit(self) -> None:
        self.git("init", "-q")
        self.git("add", "-A")
        self.git("commit", "-qm", "Work")

    def checked(self, *words: str) -> list[str]:
        return [asset["file"] for asset in json.loads(self.drawcost("check", "--format", "json", *words))["assets"]]

    def baseline(self) -> Any:
        return json.loads((self.game / "drawcost-baseline.json").read_text())

    def mount(self, name: str, folder: Path) -> None:
        """As a drive such as p:, or a share such as unc/nas/art."""
        self.drawcost("--version")
        (DEVICES / name).parent.mkdir(parents=True, exist_ok=True)
        (DEVICES / name).unlink(missing_ok=True)
        (DEVICES / name).symlink_to(folder)
        self.addCleanup((DEVICES / name).unlink)


class Paths(Game):
    def test_each_way_to_type_a_path_gives_the_one_name(self) -> None:
        for typed in (r"Fx\Blur.frag", r"FX\blur.FRAG", "fx", "fx\\", 'fx"', r"fx\*.FRAG", r"**\b???.*"):
            with self.subTest(typed):
                self.assertEqual(self.checked(typed), ["Fx/Blur.frag"])
        whole = f"Z:{self.game}/Fx/Blur.frag"
        for typed in (on_windows(self.game).lower(), on_windows(self.game)[2:], "\\\\?\\" + on_windows(self.game),
                      "z:fx", on_windows(self.game) + r"\*\*.frag"):
            with self.subTest(typed):
                self.assertEqual(self.checked(typed), [whole])
        self.assertIn("Fx/*.vert: no such file", self.drawcost("shader", r"fx\*.vert", exit_code=2))

    def test_a_baseline_is_the_same_from_any_drive_share_or_spelling(self) -> None:
        self.commit()
        self.drawcost("check", "--update-baseline")
        expected = self.baseline()
        self.assertEqual(list(expected["assets"]), ["Fx/Blur.frag"])
        self.mount("p:", self.home)
        self.mount("unc/nas/art", self.home)
        for line in (r"cd /d p:\GAME\fx && drawcost.exe check .. --update-baseline",
                     r"cd /d c:\ && drawcost.exe check p:\game --update-baseline",
                     r"cd /d p:\game && cd /d c:\ && drawcost.exe check p: --update-baseline",
                     r"drawcost.exe check \\nas\art\game --update-baseline"):
            with self.subTest(line):
                (self.game / "drawcost-baseline.json").unlink()
                self.cmd(line)
                self.assertEqual(self.baseline(), expected)
        self.set_taps(8)
        self.git("add", "Fx")
        self.set_taps(2)
        self.assertIn("P:/Game/Fx/Blur.frag:9: error", self.cmd(r"cd /d c:\ && drawcost.exe check --staged p:\game", 1))
        self.assertIn("//nas/art/Game/Fx/Blur.frag:9: error",
                      self.drawcost("check", "--staged", r"\\nas\art\game", exit_code=1))

    def test_a_model_on_a_share_finds_its_files(self) -> None:
        self.mount("unc/nas/art", self.game)
        self.write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n")
        self.write("a.mtl", "newmtl a\nmap_Kd maps\\leaves.png\n")
        (self.game / "maps").mkdir()
        shutil.copy(Path(__file__).parents[2] / "samples/textures/leaves.png", self.game / "maps")
        self.assertIn("//nas/art/maps/leaves.png", self.drawcost("texture", r"\\nas\art\a.obj", "--format", "json"))

    def test_another_drive_or_share_is_outside_the_project(self) -> None:
        self.set_taps(2, "../engine/taps.h")
        self.mount("q:", self.home / "engine")
        self.mount("unc/build/engine", self.home / "engine")
        for folder in ("q:\\", r"\\build\engine"):
            with self.subTest(folder):
                self.write("drawcost.toml", f"shaders.include = ['{folder}']\n{CONFIG}")
                self.write("Fx/Blur.frag", SHADER.replace("HEADER", "taps.h"))
                (self.game / "Fx/Taps.h").unlink(missing_ok=True)
                self.assertIn("lies outside the project", self.drawcost("check", exit_code=2))
                self.drawcost("check", "--allow-folder", folder)
                self.cmd(f"set DRAWCOST_ALLOW_FOLDERS=c:\\none;{folder}&& drawcost.exe check")

    def test_backslashes_and_any_case_in_the_configuration(self) -> None:
        self.write("drawcost.toml", f"shaders.include = ['LIB\\glsl']\nexclude = ['Fx\\old\\']\n{CONFIG}")
        self.write("Fx/Blur.frag", SHADER.replace("HEADER", "far.h"))
        self.write("Fx/old/Broken.frag", "void main(")
        self.set_taps(2, "Lib/Glsl/far.h")
        self.assertIn("0 errors, 0 warnings", self.drawcost("check", "fx"))

    def test_an_include_in_the_wrong_case_is_noted_as_on_linux(self) -> None:
        self.write("Fx/Blur.frag", SHADER.replace("HEADER", "..\\fx\\TAPS.h"))
        self.assertIn("is spelt 'Fx/Taps.h' on disk", self.drawcost("shader", "Fx/Blur.frag"))

    def test_a_name_that_git_has_in_another_case_is_read_from_the_index(self) -> None:
        self.commit()
        self.set_taps(8)
        self.git("add", "-A")
        self.set_taps(2)
        (self.game / "Fx").rename(self.game / "FX")
        self.git("config", "core.ignorecase", "true")
        self.assertIn("FX/Blur.frag:9: error", self.drawcost("check", "--staged", exit_code=1))

    def test_git_ignores_names_in_any_case(self) -> None:
        self.write(".gitignore", "library/\n")
        self.commit()
        self.write("Library/Broken.frag", "void main(")
        self.assertEqual(self.checked(), ["Fx/Blur.frag"])

    def test_long_paths(self) -> None:
        deep = "/".join(["很长的文件夹 " + "x" * 40] * 8)
        self.write(f"{deep}/a.frag", SHADER.replace("HEADER", "taps.h"))
        self.set_taps(8, f"{deep}/taps.h")
        self.commit()
        self.drawcost("check", "--cache-dir", f"{deep}/.cache", "--format", "json", "-o", f"{deep}/out.json",
                      exit_code=1)
        findings = json.loads((self.game / deep / "out.json").read_text())["findings"]
        self.assertEqual([finding["file"] for finding in findings], [f"{deep}/a.frag"])
        self.assertTrue(list((self.game / deep / ".cache").glob("*/*.result")))

    def test_no_name_means_a_device_or_a_stream(self) -> None:
        for name in ("NUL", "CON", "Taps.h:hidden"):
            self.write("a.frag", SHADER.replace("HEADER", f"Fx/{name}"))
            self.assertIn("cannot find", self.drawcost("shader", "a.frag", exit_code=2))
        self.assertIn("it is a folder, device or pipe", self.drawcost("check", "fx", "-o", "nul", exit_code=2))
        self.assertIn("Windows allows none of", self.drawcost("check", "fx", "-o", "a?.txt", exit_code=2))

    def test_forges_and_build_tools_get_their_forms_of_a_drive(self) -> None:
        self.set_taps(8)
        self.mount("p:", self.game)
        self.cmd("cd /d c:\\ && drawcost.exe check p:\\ --format sarif -o p:\\out.sarif --depfile p:\\out.d", 1)
        result, = json.loads((self.game / "out.sarif").read_text())["runs"][0]["results"]
        self.assertEqual(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
                         "file:///P:/Fx/Blur.frag")
        self.assertIn("P:/Fx/Taps.h", (self.game / "out.d").read_text())


class System(Game):
    def test_output_has_the_bytes_that_it_has_elsewhere(self) -> None:
        self.write("模糊 é😀.frag", "void main(")
        printed = self.drawcost("shader", "模糊 é😀.frag", "Fx", exit_code=2)
        self.assertIn("模糊 é😀.frag:1", printed)
        self.assertNotIn("\r", printed)
        self.assertNotIn("\x1b", printed)

    def test_the_cache_is_in_local_application_data(self) -> None:
        del self.environment["DRAWCOST_CACHE_DIR"]
        (self.home / "Local 数据").mkdir()
        self.cmd(f"set LOCALAPPDATA={on_windows(self.home)}\\Local 数据&& drawcost.exe check")
        self.assertTrue(list(self.home.glob("Local 数据/drawcost/*/*.result")))

    def test_a_git_in_the_working_folder_is_not_run(self) -> None:
        self.commit()
        for name in ("git.exe", "git.cmd", "tools/git.exe"):
            self.write(name, "This is no program.")
        self.environment["WINEPATH"] = ".;tools"
        self.assertEqual(self.drawcost("check"), "Checked 1 file: 0 errors, 0 warnings.\n")
        self.assertIn("cannot run git",
                      self.cmd(f"set PATH=.;;tools&& {on_windows(PROGRAM)} check --staged", exit_code=2))

    def test_a_large_file_that_was_read_is_replaced(self) -> None:
        """Such a file is mapped, and Windows may refuse to replace it while it is."""
        self.drawcost("check", "--update-baseline")
        large = (self.game / "drawcost-baseline.json").read_text() + " " * 300_000
        for name in ("drawcost-baseline.json", "base", "ours"):
            self.write(name, large)
        self.set_taps(4)
        self.drawcost("check", "--update-baseline")
        self.drawcost("merge", "--baselines", "base", "ours", "drawcost-baseline.json")
        self.assertNotEqual(self.baseline(), json.loads(large))
        self.assertEqual(self.baseline(), json.loads((self.game / "ours").read_text()))

    def test_the_hook_has_the_path_and_line_endings_that_a_shell_takes(self) -> None:
        self.commit()
        self.drawcost("init", "--hook")
        self.assertIn(f":{PROGRAM.resolve()}\n", self.git("config", "drawcost.program"))
        self.assertNotIn(b"\r", (self.game / ".git/hooks/pre-commit").read_bytes())

    def test_a_read_only_file_is_left_alone(self) -> None:
        self.write("out.txt", "old")
        (self.game / "out.txt").chmod(0o444)
        self.assertIn("out.txt: cannot be written: it is read-only",
                      self.drawcost("check", "-o", "out.txt", exit_code=2))
        self.assertEqual((self.game / "out.txt").read_text(), "old")

    def test_a_full_disk_is_an_error(self) -> None:
        with open("/dev/full", "wb") as full:
            result = subprocess.run([RUN, PROGRAM, "--version"], stdout=full, stderr=subprocess.PIPE, text=True)
        self.assertEqual((result.returncode, result.stderr),
                         (2, "error: the results could not be written: No space left on device\n"))

    def test_a_lone_copy_says_what_it_lacks_and_a_lone_worker_what_it_is(self) -> None:
        printed = self.run_in_game([RUN, shutil.copy(PROGRAM, self.home), "shader", "Fx"], 2)
        self.assertIn(f"drawcost-worker.exe is missing; it belongs in Z:{self.home},", printed)
        self.assertIn("is a part of drawcost", self.run_in_game([RUN, BUILD / "drawcost-worker.exe"], 2))


class Processes(Game):
    def slow_command(self) -> list[str | Path]:
        self.write("slow.frag", SLOW_SHADER)
        return [RUN, PROGRAM, "shader", "slow.frag", "--variant", "N=" + ",".join(map(str, range(200)))]

    def wait_for_workers(self, program: "subprocess.Popen[bytes]") -> None:
        while not processes_in(self.game, "drawcost-worker"):
            self.assertIsNone(program.poll())
            time.sleep(0.05)

    def assert_workers_end(self) -> None:
        deadline = time.monotonic() + 30
        while processes_in(self.game, "drawcost-worker") and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertEqual(processes_in(self.game, "drawcost-worker"), [])

    def test_workers_end_with_the_program(self) -> None:
        with subprocess.Popen(self.slow_command(), cwd=self.game, env=self.environment) as program:
            self.wait_for_workers(program)
            program.send_signal(signal.SIGKILL)
        self.assert_workers_end()

    def in_console(self, command: list[str | Path]) -> tuple["subprocess.Popen[bytes]", int]:
        screen, line = pty.openpty()
        self.addCleanup(os.close, screen)
        program = subprocess.Popen(["setsid", "--ctty", *command], cwd=self.game, env=self.environment, stdin=line,
                                   stdout=line, stderr=line,
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        os.close(line)
        return self.enterContext(program), screen

    def all_shown(self, program: "subprocess.Popen[bytes]", screen: int) -> str:
        """A process that Wine was forking when it was interrupted can hang, and would keep the screen open."""
        shown = b""
        with contextlib.suppress(OSError):
            while (has_more := select.select([screen], [], [], 3)[0]) or program.poll() is None:
                if has_more:
                    shown += os.read(screen, 4096)
        return shown.decode()

    def test_a_console_gets_colour_and_any_letter(self) -> None:
        self.write("模糊.frag", "void main(")
        program, screen = self.in_console([RUN, PROGRAM, "shader", "模糊.frag"])
        shown = self.all_shown(program, screen)
        self.assertIn("模糊.frag", shown)
        self.assertRegex(shown, r"\[(\d+;)?31merror")

    def test_a_console_shows_progress(self) -> None:
        for copy in range(98):
            self.write(f"{copy}.frag", SLOW_SHADER)
        self.write("drawcost.toml", f"[defines]\nN = 1\n{CONFIG}")
        program, screen = self.in_console([RUN, PROGRAM, "check"])
        shown = b""
        while b"files" not in shown:
            shown += os.read(screen, 4096)
        program.kill()
        self.assertRegex(re.sub(r"\x1b\[[\d?]*\w| ", "", shown.decode()), r"\d+of\d+files")

    def test_ctrl_c_ends_the_program_and_its_workers_in_silence(self) -> None:
        program, screen = self.in_console(self.slow_command())
        self.wait_for_workers(program)
        time.sleep(0.5)  # For the other workers to start.
        os.write(screen, b"\x03")
        self.assertNotIn("error", self.all_shown(program, screen))
        self.assertNotEqual(program.wait(), 2)
        self.assert_workers_end()


if __name__ == "__main__":
    unittest.main()
