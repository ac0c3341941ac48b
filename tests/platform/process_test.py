#!/usr/bin/env python3
"""Interrupts $DRAWCOST, and gives it outputs that fail. It signals only the processes that it starts."""

import contextlib
import os
import resource
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DRAWCOST = os.environ.get("DRAWCOST", str(ROOT / "build/drawcost"))
SHADER = "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = gl_FragCoord * 2.0; }\n"
FRAME = ["frame", str(ROOT / "tests/cases/instances/three-nodes.gltf"), "--device", "pixel-6", "--resolution", "64x64"]

# Each kind of file that drawcost writes, a command that writes it first, and where.
WRITERS = {
    "report": (["report", "--no-cache", "--output", "report.html"], "report.html"),
    "results": (["check", "--no-cache", "--format", "json", "--output", "results.json"], "results.json"),
    "baseline": (["check", "--no-cache", "--update-baseline"], "drawcost-baseline.json"),
    "cache": (["check", "--cache-dir", "cache"], "cache/*/*"),
    "pictures": ([*FRAME, "--pictures", "pictures"], "pictures/*.png"),
    "configuration": (["init", "new"], "new/drawcost.toml"),
    "hook": (["init", "--hook"], ".git/hooks/pre-commit"),
}


def children_of(parent: int) -> list[int]:
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if int(status.read_text(errors="replace").rpartition(")")[2].split()[1]) == parent:
                found.append(int(status.parent.name))
    return found


def is_running(process: int) -> bool:
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class Game(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="drawcost 测试 ")))
        self.game = self.home / "game"
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.home), "LC_ALL": "C"}
        self.start_afresh()

    def start_afresh(self) -> None:
        shutil.rmtree(self.game, ignore_errors=True)
        (self.game / "new").mkdir(parents=True)
        (self.game / "flat.frag").write_text(SHADER)
        (self.game / "drawcost.toml").write_text("[tiers.phone]\ndevices = 'honor-v20'\n")
        subprocess.run(["git", "init", "-q", "--template="], cwd=self.game, env=self.environment, check=True)

    def files(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.home.rglob("*") if path.is_file()}

    def drawcost(self, words: list[str], stdout: int = subprocess.DEVNULL, most_bytes: int = resource.RLIM_INFINITY,
                 **variables: str) -> subprocess.CompletedProcess[str]:
        def prepare() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
            for number in (signal.SIGINT, signal.SIGHUP):  # A background job starts with these ignored.
                signal.signal(number, signal.SIG_DFL)

        return subprocess.run([DRAWCOST, *words], cwd=self.game, env=self.environment | variables, stdout=stdout,
                              stderr=subprocess.PIPE, text=True, preexec_fn=prepare, check=False)


class Interrupts(Game):
    def test_a_file_that_is_being_written_is_finished_and_no_draft_stays(self) -> None:
        shim = os.environ.get("INTERRUPTED_RENAME", str(ROOT / "build/libinterrupted_rename.so"))
        for kind, (words, pattern) in WRITERS.items():
            self.start_afresh()
            self.assertEqual(self.drawcost(words).returncode, 0)
            whole = self.files()
            for number in (signal.SIGINT, signal.SIGTERM):
                with self.subTest(kind=kind, signal=number.name):
                    self.start_afresh()
                    untouched = self.files()
                    result = self.drawcost(words, LD_PRELOAD=shim, INTERRUPT=str(number.value))
                    self.assertEqual(result.returncode, -number)
                    self.assertTrue(list(self.game.glob(pattern)))
                    for path, content in self.files().items():
                        self.assertIn(path, whole)
                        # A cache entry has the stamps of files that were made again.
                        self.assertTrue(len(content) == len(whole[path]) or content == untouched.get(path), path)
                    if kind == "hook":
                        self.assertTrue(os.access(self.game / pattern, os.X_OK))

    def test_workers_end_with_the_program(self) -> None:
        lines = "".join(f"color = sin(color) * {index}.0 + float(N);\n" for index in range(2000))
        (self.game / "slow.frag").write_text(SHADER.replace("}", lines + "}"))
        command = [DRAWCOST, "shader", "slow.frag", "--variant", "N=" + ",".join(map(str, range(200)))]
        # A terminal sends Ctrl-C to the whole group.
        for send, number in ((os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.kill, signal.SIGKILL)):
            with self.subTest(signal=number.name), subprocess.Popen(
                    command, cwd=self.game, env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                    process_group=0, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as program:
                while not children_of(program.pid):
                    self.assertIsNone(program.poll())
                    time.sleep(0.01)
                time.sleep(0.1)
                workers = children_of(program.pid)
                send(program.pid, number)
                self.assertEqual(program.communicate()[0], b"")
                self.assertEqual(program.returncode, -number)
                deadline = time.monotonic() + 5
                while any(map(is_running, workers)) and time.monotonic() < deadline:
                    time.sleep(0.01)
                self.assertTrue(workers)
                self.assertFalse(any(map(is_running, workers)))


class FailingOutputs(Game):
    def assert_fails(self, result: subprocess.CompletedProcess[str], message: str) -> None:
        self.assertEqual((result.returncode, result.stderr), (2, f"error: {message}\n"))

    def test_standard_output(self) -> None:
        reader, closed_pipe = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, closed_pipe)
        full = self.enterContext(open("/dev/full", "wb")).fileno()
        limited = self.enterContext((self.home / "out").open("wb")).fileno()
        # Less than a buffer, and many buffers.
        for words in (["--version"], ["shader", "flat.frag"], ["check"], ["list", "gpus", "--format", "json"]):
            for output, reason in ((closed_pipe, "Broken pipe"), (full, "No space left on device"),
                                   (limited, "File too large")):
                with self.subTest(words=words, reason=reason):
                    self.assert_fails(self.drawcost(words, output, most_bytes=10),
                                      f"the results could not be written: {reason}")

    def test_no_standard_output(self) -> None:
        result = subprocess.run(["sh", "-c", '"$0" shader flat.frag >&- <&-', DRAWCOST], cwd=self.game,
                                env=self.environment, stderr=subprocess.PIPE, text=True, check=False)
        self.assert_fails(result, "the results could not be written: Bad file descriptor")

    def test_a_file_that_does_not_fit_leaves_the_old_one(self) -> None:
        for kind, (words, pattern) in WRITERS.items():
            with self.subTest(kind=kind):
                self.start_afresh()
                if kind in ("report", "results"):
                    (self.game / pattern).write_text("old")
                before = self.files()
                result = self.drawcost(words, most_bytes=30)
                self.assertEqual(self.files(), before)
                if kind == "cache":  # The check is as good without it.
                    self.assertEqual(result.returncode, 0)
                else:
                    self.assertEqual(result.returncode, 2)
                    self.assertRegex(result.stderr, r"\Aerror: \S+: cannot be written: File too large\n\Z")

    def test_output_to_a_device_is_refused(self) -> None:
        self.assert_fails(self.drawcost(["check", "--output", "/dev/full"]),
                          "/dev/full: cannot be written: it is a folder, device or pipe")

    def test_a_replaced_file_keeps_its_permissions_and_may_have_the_longest_name(self) -> None:
        private = self.game / ("x" * 250 + ".json")
        private.touch(0o600)
        self.assertEqual(self.drawcost(["check", "--format", "json", "--output", private.name]).returncode, 0)
        self.assertIn("findings", private.read_text())
        self.assertEqual(private.stat().st_mode & 0o777, 0o600)


class Workers(Game):
    def test_a_link_to_the_program_finds_the_worker_and_a_lone_copy_says_what_it_lacks(self) -> None:
        (self.home / "link").symlink_to(DRAWCOST)
        subprocess.run(["../link", "shader", "flat.frag"], cwd=self.game, stdout=subprocess.DEVNULL, check=True)
        copy = shutil.copy(DRAWCOST, self.home)
        result = subprocess.run([copy, "shader", "flat.frag"], cwd=self.game, capture_output=True, text=True)
        self.assertEqual(result.returncode, 2)
        self.assertIn(f"drawcost-worker is missing; it belongs in {self.home.resolve()}", result.stderr)


if __name__ == "__main__":
    unittest.main()
