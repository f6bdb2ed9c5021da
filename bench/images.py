"""Times `perdure image` on one thread, writing included, beside GUDHI's CubicalPersistence and PersistenceImage.

Usage: images.py [FOLDER]   FOLDER holds cifar20.npy and cifar20_expected.npy, the pictures and images of PI-Net
"""

import sys
import tempfile
from pathlib import Path

import harness

harness.use_one_thread()

import numpy as np  # noqa: E402
import numpy.typing as npt  # noqa: E402
from gudhi.representations import PersistenceImage  # noqa: E402
from gudhi.sklearn.cubical_persistence import CubicalPersistence  # noqa: E402
from scipy.ndimage import gaussian_filter  # noqa: E402

Pictures = npt.NDArray[np.uint8] | npt.NDArray[np.float32]

COUNT = 10000
PEER_COUNT = 20  # GUDHI's time is measured on so many pictures, and scaled


def with_gudhi(pictures: Pictures, output: Path) -> None:
    channels = np.moveaxis(pictures / (255 if pictures.dtype == np.uint8 else 1), 3, 1)
    signals = np.concatenate([channels, channels.swapaxes(2, 3)], axis=1).reshape(-1, 32 * 32)
    diagrams = CubicalPersistence(homology_dimensions=0).fit_transform(list(signals))
    diagrams = [bars[np.isfinite(bars[:, 1]) & (bars[:, 1] - bars[:, 0] > 0.02)] for bars in diagrams]
    images = PersistenceImage(0.01, lambda bar: bar[1], [50, 50], [0, 0.3, 0, 0.3]).fit_transform(diagrams)
    np.save(output, images.astype(np.float32))


def main() -> None:
    program = harness.build("perdure_cli")
    random = np.random.default_rng(0)
    smooth = 0.45 + 2 * gaussian_filter(random.normal(size=(100, 32, 32, 3)), (0, 2, 2, 1))
    reals = np.clip(smooth + 0.02 * random.normal(size=smooth.shape), 0, 1).astype(np.float32)
    kinds: dict[str, Pictures] = {
        "smooth, bytes": np.round(255 * reals).astype(np.uint8),
        "smooth, reals": reals,
        "white noise, bytes": random.integers(0, 256, reals.shape, np.uint8),
    }
    with tempfile.TemporaryDirectory() as name:
        pictures, images = Path(name) / "pictures.npy", Path(name) / "images.npy"
        if len(sys.argv) > 1:
            cifar = Path(sys.argv[1]) / "cifar20.npy"
            kinds = {"CIFAR-10": np.load(cifar), **kinds}
            harness.output_of([program, "image", cifar, "-o", images, *"--range 1 --sigma 0.05 --cutoff 0.005".split()])
            difference = np.abs(np.load(images)[:, :3] - np.load(cifar.with_name("cifar20_expected.npy"))).max()
            print(f"Largest difference from the published images: {difference:.1e} (target 1e-5)")
        table = harness.RatioTable(f"Persistence images of {COUNT:,} pictures of 32 x 32 x 3", "GUDHI")
        for kind, some in kinds.items():
            np.save(pictures, np.resize(some, (COUNT, 32, 32, 3)))
            ours = harness.time_process([program, "image", pictures, "-o", images, "--threads", "1"])
            theirs = harness.time_call(lambda: with_gudhi(some[:PEER_COUNT], images), runs=2)
            table.row(kind, theirs.cpu * COUNT / PEER_COUNT, ours.cpu, 200)


if __name__ == "__main__":
    main()
