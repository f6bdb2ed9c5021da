"""The Hopkins statistic, the Hopkins loss and eccentricity on one thread, beside scikit-learn and SciPy."""

import harness

harness.use_one_thread()

import math
import tempfile
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors

METRICS = ("euclidean", "manhattan", "chebyshev", "cosine", "angular", "mahalanobis")  # as in perdure::metric
PROGRAM = harness.build("one_cloud_main")
RANDOM = np.random.default_rng(0)


def ours(task: str, arrays: list[np.ndarray], *more: str) -> tuple[float, float]:
    """The seconds and the value."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / f"{index}.npy" for index in range(len(arrays))]
        for file, array in zip(files, arrays):
            np.save(file, array)
        seconds, value = harness.output_of([PROGRAM, task, *files, *more]).split()
    return float(seconds), float(value)


def require_same(value: float, expected: float) -> None:
    if not math.isclose(value, expected, rel_tol=1e-5):
        raise SystemExit(f"perdure gives {value} and the peer {expected}")


def hopkins_row(table: harness.RatioTable, shape: str, points: np.ndarray, target: float | None = None) -> None:
    """Both sides get the same probes, and the first twentieth of the rows as the sample."""
    count, dimension = points.shape
    probes = RANDOM.uniform(points.min(axis=0), points.max(axis=0), (count // 20, dimension))
    seconds, statistic = ours("hopkins", [points, probes])

    def peer() -> None:
        index = NearestNeighbors(metric="chebyshev").fit(points)
        u = index.kneighbors(probes, 1)[0].sum()
        w = index.kneighbors(points[: len(probes)], 2)[0][:, 1].sum()
        require_same(statistic, u / (u + w))

    table.row(f"{shape}, {count:,} x {dimension}", harness.time_call(peer, 2).cpu, seconds, target)


def eccentricity_row(table: harness.RatioTable, count: int, dimension: int, target: float | None = None) -> None:
    points = RANDOM.random((count, dimension), dtype=np.float32)
    seconds, last = ours("eccentricity", [points])
    peer = harness.time_call(lambda: require_same(last, cdist(points, points).sum(axis=1)[-1]), 2)
    table.row(f"{count:,} x {dimension} floats", peer.cpu, seconds, target)


def clusters(count: int, dimension: int) -> np.ndarray:
    centres = RANDOM.normal(size=(10, dimension))
    return centres[RANDOM.integers(10, size=count)] + RANDOM.normal(0, 0.1, (count, dimension))


def main() -> None:
    table = harness.RatioTable("Hopkins statistic, Chebyshev, doubles", "scikit-learn")
    hopkins_row(table, "uniform", RANDOM.random((400_000, 3)), 3)
    hopkins_row(table, "clusters", clusters(400_000, 3), 3)
    hopkins_row(table, "uniform", RANDOM.random((20_000, 128)), 10)
    hopkins_row(table, "clusters", clusters(20_000, 128), 10)
    hopkins_row(table, "normal", RANDOM.normal(size=(50_000, 12)))
    hopkins_row(table, "uniform", RANDOM.random((500, 2)))

    table = harness.RatioTable("Eccentricity", "SciPy cdist")
    eccentricity_row(table, 5_000, 784, 15)
    eccentricity_row(table, 5_000, 3)

    print("\nHopkins loss and gradient, 1,024 x 128 floats (target: 2 ms under the default, chebyshev)\n")
    batch = RANDOM.normal(size=(1_024, 128)).astype(np.float32)
    for number, name in enumerate(METRICS):
        print(f"- {name}: {harness.describe_seconds(ours('loss', [batch], str(number))[0])}")


if __name__ == "__main__":
    main()
