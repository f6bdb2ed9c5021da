"""A simulated pump: two axes of its shaft's motion, read by a 10-bit converter. Run it to write the recordings."""

import math
import random
from pathlib import Path

Samples = list[tuple[int, int]]


def orbit(count: int, seed: int, lobes: int = 2, period: float | None = 17.3) -> Samples:
    """A figure eight; with one lobe, an ellipse of the same mean and covariance. With no period, in random order."""
    draws = random.Random(seed)
    samples = []
    for i in range(count):
        angle = 2 * math.pi * (draws.random() if period is None else i / period)
        x, y = 300 * math.cos(angle), 150 * math.sin(lobes * angle)
        samples.append((round(draws.gauss(512 + x, 15)), round(draws.gauss(512 + y, 15))))
    return samples


def failing() -> Samples:
    """Healthy, then worn, and then with its second axis stuck."""
    return orbit(2000, 2) + orbit(2000, 3, lobes=1) + [(x, 512) for x, _ in orbit(1000, 4)]


def write_csv(path: Path, samples: Samples) -> None:
    path.write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in samples))


if __name__ == "__main__":
    write_csv(Path(__file__).with_name("pump.csv"), orbit(24000, 1))
    write_csv(Path(__file__).with_name("pump_failing.csv"), failing())
