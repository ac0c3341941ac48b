"""The processor time that other compilers spend on each shader, without their start-up or any harness."""

import json
import os
import statistics
import subprocess
import time
from pathlib import Path

from measure import Command, Missing, program

Seconds = dict[Path, float]  # For the files that the peer accepted.

# One GPU for each of Mesa's back ends that runs without emulation.
MESA_GPUS = {"vk": ("amd-navi21", "adreno-740", "nvidia-ga102", "apple-m1"),
             "gl": ("adreno-740", "nvidia-gm204", "apple-m1")}


def processor_seconds(command: Command) -> float | None:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime if status == 0 else None


def spirv_opt(files: list[Path], empty: Path) -> tuple[float, Seconds]:
    """It takes one file a process, so what it spends on an `empty` shader is given apart, and taken off each."""
    def run(file: Path) -> float | None:
        return processor_seconds([program("spirv-opt"), "-O", "--skip-validation", file, "-o", os.devnull])
    start_up = statistics.median(run(empty) or 0 for _ in range(21))
    return start_up, {file: seconds - start_up for file in files if (seconds := run(file)) is not None}


def driver_clock(harness: int) -> tuple[int, float] | None:
    """The process that holds the driver, and the time that it has used."""
    try:
        for child in map(int, Path(f"/proc/{harness}/task/{harness}/children").read_text().split()):
            if Path(f"/proc/{child}/cmdline").read_text().endswith("_stats\0"):
                return child, time.clock_gettime(~child << 3 | 2)  # As clock_getcpuclockid.
    except OSError:
        pass
    return None


def mesa(mesa_stats: Path, gpu: str, api: str, files: list[Path]) -> Seconds:
    """Reads the driver's own clock after each shader. The first one, which bears the start-up, is left out."""
    seconds: Seconds = {}
    command: Command = [mesa_stats, "run", "--gpu", gpu, "--api", api, *files]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as harness:
        before = None
        for line in harness.stdout or ():
            now, record = driver_clock(harness.pid), json.loads(line)
            if before and now and before[0] == now[0] and "programs" in record and record["language"] != "vulkan-glsl":
                seconds[Path(record["file"])] = now[1] - before[1]
            before = now
    return seconds


def fastest_mesa(mesa_stats: Path | None, api: str, files: list[Path]) -> tuple[str, Seconds]:
    if not mesa_stats:
        raise Missing("give --mesa-stats")
    trials = {gpu: mesa(mesa_stats, gpu, api, files[::len(files) // 30 + 1]) for gpu in MESA_GPUS[api]}
    common = [file for file in files if all(file in seconds for seconds in trials.values())]
    if not common:
        raise Missing("Mesa's compilers have no shader in common; is mesa-stats set up?")
    _, gpu = min((sum(seconds[file] for file in common), name) for name, seconds in trials.items())
    return gpu, mesa(mesa_stats, gpu, api, files)


def own_and_workers_seconds(command: Command) -> tuple[float, float]:
    """glslang runs in drawcost's child processes, and nothing else does."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        ticks = list(map(int, Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
    return sum(ticks[:2]) / os.sysconf("SC_CLK_TCK"), sum(ticks[2:]) / os.sysconf("SC_CLK_TCK")
