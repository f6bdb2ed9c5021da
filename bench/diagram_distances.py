"""Times diagram distances on one thread beside GUDHI, POT and Hera, and checks that the values agree.

Usage: diagram_distances.py [WORD...]   runs only the kinds of diagram whose names hold one of the words
"""

import functools
import math
import multiprocessing
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from pathlib import Path

import harness

harness.use_one_thread()

import gudhi  # noqa: E402
import gudhi.hera  # noqa: E402
import gudhi.wasserstein  # noqa: E402
import numpy as np  # noqa: E402
import numpy.typing as npt  # noqa: E402

Diagram = npt.NDArray[np.float64]
Peer = Callable[[Diagram, Diagram], float]

PATIENCE = 5.0  # processor seconds, after which a peer is stopped and its ratio is a lower bound


def rips(points: Diagram, dimension: int, folder: Path) -> Diagram:
    np.save(folder / "points.npy", points)
    words = ["persistence", folder / "points.npy", "--max-dim", str(dimension), "-o", folder / "bars.npy"]
    harness.output_of([harness.build("perdure_cli"), *words])
    bars = np.load(folder / "bars.npy")
    return bars[(bars[:, 0] == dimension) & np.isfinite(bars[:, 2]), 1:]


def pairs_of(size: int, folder: Path) -> Iterator[tuple[str, Diagram, Diagram]]:
    random = np.random.default_rng(size)

    def uniform(count: int = size) -> Diagram:
        return np.sort(random.random((count, 2)), axis=1)

    def bars(births: Diagram, lifetimes: Diagram) -> Diagram:
        return np.column_stack([births, births + lifetimes]).astype(float)

    yield "uniform", uniform(), uniform()
    yield "near the diagonal", *(bars(random.random(size), random.exponential(0.02, size)) for _ in "ab")
    yield "Rips H0", *(rips(scale * random.normal(size=(size + 1, 3)), 0, folder) for scale in (1, 1.1))
    # A point of a uniform cloud in the plane gives about a quarter of a loop.
    yield "Rips H1", *(rips(scale * random.random((4 * size, 2)), 1, folder) for scale in (1, 1.1))
    original = uniform()
    yield "nearly identical", original, np.sort(original + 1e-5 * random.normal(size=original.shape), axis=1)
    yield "shifted", uniform(), uniform() + [0, 0.2]
    yield "far-apart clusters", *(random.normal(size=(size, 2)) + centre for centre in ([0, 50], [3, 60]))
    yield "30 times as many", uniform(), uniform(size // 30)
    yield "64 different bars", *(bars(random.integers(0, 8, size), random.integers(1, 9, size)) for _ in "ab")


def run_peer(peer: Peer, a: Diagram, b: Diagram) -> tuple[float, float] | None:
    """Seconds and value, from a process of its own so that it can be stopped."""

    def work(results: Connection) -> None:
        signal.setitimer(signal.ITIMER_PROF, PATIENCE)
        start = time.process_time()
        value = peer(a, b)
        results.send((time.process_time() - start, value))

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=work, args=(sender,))
    process.start()
    process.join()
    if process.exitcode == -signal.SIGPROF:
        return None
    assert process.exitcode == 0, "the peer failed"
    return receiver.recv()


def main() -> None:
    program = harness.build("diagram_distances_main")
    gudhi.wasserstein.wasserstein_distance(np.array([[0.0, 1]]), np.array([[0.0, 2]]))  # loads POT
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pairs = {
            size: [pair for pair in pairs_of(size, folder) if any(word in pair[0] for word in sys.argv[1:] or [""])]
            for size in (3000, 10000)
        }

        def compare(title: str, whose: str, peer: Peer, size: int, order: float, error: float, target: int) -> None:
            table = harness.RatioTable(f"{title}, {size:,} bars", whose)
            for kind, a, b in pairs[size]:
                np.save(folder / "a.npy", a)
                np.save(folder / "b.npy", b)
                words = [program, folder / "a.npy", folder / "b.npy", str(order), str(error)]
                seconds, value = map(float, harness.output_of(words).split())
                theirs = run_peer(peer, a, b)
                if theirs is None:
                    kind += " (peer stopped)"
                elif not math.isclose(value, theirs[1], rel_tol=error + 1e-7):
                    kind += f" (peer's value x {theirs[1] / value:.7g})"
                table.row(kind, theirs[0] if theirs else PATIENCE, seconds, target)

        compare("Bottleneck", "GUDHI", gudhi.bottleneck_distance, 10000, math.inf, 0, 3)
        for order in (1, 2, 20):
            exact = functools.partial(gudhi.wasserstein.wasserstein_distance, order=order)
            rough = functools.partial(gudhi.hera.wasserstein_distance, order=order, delta=0.01)
            compare(f"Exact Wasserstein of order {order}", "GUDHI, POT", exact, 3000, order, 0, 3)
            compare(f"Wasserstein of order {order} within 1%", "Hera", rough, 3000, order, 0.01, 2)


if __name__ == "__main__":
    main()
