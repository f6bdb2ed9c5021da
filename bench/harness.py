"""What the comparisons with peers share: building, timing, and a table of figures beside their targets."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "examples" / "data"
BUILD = ROOT / "build" / "bench"

Command = Sequence[str | Path]


class Timing(NamedTuple):
    """Seconds on the clock, and seconds of processor time over all threads."""

    wall: float
    cpu: float


def use_one_thread() -> None:
    """Keeps this process and its children to one thread of BLAS and OpenMP. Call it before importing NumPy."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[name] = "1"
    # These would tie OpenBLAS to an older, slower kernel than the processor can run.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)


def build(target: str) -> Path:
    """Builds perdure_cli, perdure_bench or NAME_main in the default Release configuration; returns the program.

    The environment variable of the target's name in capitals, such as PERDURE_CLI, names a program to use instead.
    """
    if ready := os.environ.get(target.upper()):
        return Path(ready)
    print(f"building {target}", file=sys.stderr)
    subprocess.run(["cmake", "--preset", "bench"], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["cmake", "--build", BUILD, "--target", target], check=True, stdout=sys.stderr)
    return BUILD / "perdure" if target == "perdure_cli" else BUILD / "bench" / target


def output_of(command: Command) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def _best(run_once: Callable[[], Timing], runs: int) -> Timing:
    timings = [run_once() for _ in range(runs)]
    return Timing(min(timing.wall for timing in timings), min(timing.cpu for timing in timings))


def time_process(command: Command, runs: int = 3) -> Timing:
    """The best of `runs` whole processes, whose output is thrown away."""
    words = [str(word) for word in command]
    silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]

    def run_once() -> Timing:
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawnp(words[0], words, os.environ, file_actions=silence), 0)
        wall = time.perf_counter() - start
        if status != 0:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), words)
        return Timing(wall, usage.ru_utime + usage.ru_stime)

    return _best(run_once, runs)


def time_call(call: Callable[[], object], runs: int = 3) -> Timing:
    """The best of `runs` calls in this process."""

    def run_once() -> Timing:
        wall, cpu = time.perf_counter(), time.process_time()
        call()
        return Timing(time.perf_counter() - wall, time.process_time() - cpu)

    return _best(run_once, runs)


def geometric_mean(values: Iterable[float]) -> float:
    logs = [math.log(value) for value in values]
    return math.exp(sum(logs) / len(logs))


def describe_seconds(seconds: float) -> str:
    for unit, scale in (("s", 1.0), ("ms", 1e3), ("us", 1e6)):
        if seconds * scale >= 1:
            return f"{seconds * scale:.3g} {unit}" if seconds < 1000 else f"{seconds:.0f} s"
    return f"{seconds * 1e9:.3g} ns"


class RatioTable:
    """Prints a Markdown table, a row at a time, of how many times as fast as a peer perdure is."""

    def __init__(self, title: str, peer: str) -> None:
        print(f"\n{title}\n")
        self._print("case", peer, "perdure", "ratio", "target")
        self._print("-" * 44, *["-" * 11 + ":"] * 4)

    def row(self, case: str, peer_seconds: float, our_seconds: float, target: float | None = None) -> float:
        """Returns the ratio."""
        ratio = peer_seconds / our_seconds
        self._print_ratio(case, describe_seconds(peer_seconds), describe_seconds(our_seconds), ratio, target)
        return ratio

    def summary(self, case: str, ratio: float, target: float | None = None) -> None:
        """A row for a ratio that stands alone, such as a geometric mean."""
        self._print_ratio(case, "", "", ratio, target)

    def _print_ratio(self, case: str, peer: str, ours: str, ratio: float, target: float | None) -> None:
        verdict = "" if target is None else f"{target:g} {'met' if ratio >= target else 'MISSED'}"
        self._print(case, peer, ours, f"{ratio:.0f}" if ratio >= 100 else f"{ratio:.3g}", verdict)

    @staticmethod
    def _print(case: str, *cells: str) -> None:
        print(f"| {case:<44} | " + " | ".join(f"{cell:>12}" for cell in cells) + " |", flush=True)
