"""Seeded inputs for the persistence benchmarks."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import shortest_path

Array = NDArray[np.float64]
Shape = Callable[[np.random.Generator, int, int], Array]


def uniform(random: np.random.Generator, count: int, dimension: int) -> Array:
    return random.random((count, dimension))


def gaussian(random: np.random.Generator, count: int, dimension: int) -> Array:
    return random.standard_normal((count, dimension))


def heavy_tails(random: np.random.Generator, count: int, dimension: int) -> Array:
    """Student's t with 2 degrees of freedom."""
    return gaussian(random, count, dimension) / np.sqrt(random.chisquare(2, (count, 1)) / 2)


def outliers(random: np.random.Generator, count: int, dimension: int) -> Array:
    """One point in a hundred lies 20 times as far out."""
    return gaussian(random, count, dimension) * np.where(random.random((count, 1)) < 0.01, 20, 1)


def clusters(random: np.random.Generator, count: int, dimension: int) -> Array:
    return gaussian(random, 10, dimension)[random.integers(10, size=count)] + 0.15 * gaussian(random, count, dimension)


def sphere(random: np.random.Generator, count: int, dimension: int) -> Array:
    points = gaussian(random, count, dimension)
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def noisy_sphere(random: np.random.Generator, count: int, dimension: int) -> Array:
    return sphere(random, count, dimension) + 0.05 * gaussian(random, count, dimension)


def torus(random: np.random.Generator, count: int, dimension: int) -> Array:
    """Turned into `dimension` coordinates, at least 3."""
    around, through = 2 * np.pi * random.random((2, count))
    radius = 2 + np.cos(through)
    points = np.column_stack([radius * np.cos(around), radius * np.sin(around), np.sin(through)])
    return points @ np.linalg.qr(gaussian(random, dimension, 3))[0].T


def swiss_roll(random: np.random.Generator, count: int, dimension: int) -> Array:
    turn = 1.5 * np.pi * (1 + 2 * random.random(count))
    return np.column_stack([turn * np.cos(turn), turn * np.sin(turn), 21 * random.random((count, dimension - 2))])


def embedding(random: np.random.Generator, count: int, dimension: int) -> Array:
    """Clusters in 12 dimensions, bent into `dimension` by a layer of tanh units."""
    latent = clusters(random, count, 12) + 0.4 * gaussian(random, count, 12)
    return np.tanh(latent @ gaussian(random, 12, dimension) / 3)


def graph_metric(random: np.random.Generator, count: int, degree: int) -> Array:
    """Hops in a ring with random chords."""
    starts = np.concatenate([np.arange(count), random.integers(count, size=count * (degree - 2) // 2)])
    ends = np.concatenate([(np.arange(count) + 1) % count, random.integers(count, size=len(starts) - count)])
    graph = coo_matrix((np.ones(len(starts)), (starts, ends)), shape=(count, count))
    return shortest_path(graph.tocsr(), directed=False, unweighted=True)


def hamming(random: np.random.Generator, count: int, bits: int) -> Array:
    words = random.integers(2, size=(count, bits)).astype(float)
    return words @ (1 - words).T + (1 - words) @ words.T


def random_entries(random: np.random.Generator, count: int, digits: int) -> Array:
    lower = np.tril(np.round(random.random((count, count)), digits), -1)
    return lower + lower.T


def draw(shape: Shape, count: int, parameter: int, seed: int = 0) -> Array:
    return shape(np.random.default_rng([seed, count, parameter]), count, parameter)
