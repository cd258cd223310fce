"""The word manifold of Goldsmith and Wang: a graph that joins each common word to those that are used most like it.

Words of one category are densely joined there. The leading eigenvectors of the graph spread those regions apart, and
k-means then finds them. A rarer word belongs to the class whose words it is most like.
"""

import warnings
from typing import NamedTuple

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.linalg import eigh

from fstmorph.learn.classes.vectors import unit

GRAPH_WORDS = 1000
NEIGHBOURS = 9
WORDS_PER_CLASS = 40
LAYOUT_STEPS = 250


class Manifold(NamedTuple):
    """`nodes` are the words in the graph, and `neighbours` has a row of places in `nodes` for each.

    `classes` has a number for every word, or -1 for one that has no contexts. Class 0 has the commonest word.
    """

    nodes: np.ndarray
    neighbours: np.ndarray
    classes: np.ndarray


def word_manifold(use: np.ndarray) -> Manifold | None:
    """`use` has a vector for each word, the commonest first. None if there are too few words."""
    is_seen = use.any(axis=1)
    nodes = np.flatnonzero(is_seen)[:GRAPH_WORDS]
    if len(nodes) <= 2 * NEIGHBOURS:
        return None
    likeness = use[nodes] @ use[nodes].T
    np.fill_diagonal(likeness, -np.inf)
    neighbours = np.argsort(-likeness, axis=1, kind="stable")[:, :NEIGHBOURS]
    count = max(len(nodes) // WORDS_PER_CLASS, 4)
    with warnings.catch_warnings():
        # It warns of a class that stays empty, which does no harm.
        warnings.simplefilter("ignore")
        _, found = kmeans2(unit(_eigenvectors(_joined(neighbours), count)), count, 30, minit="++", seed=0)
    in_order = list(dict.fromkeys(found.tolist()))
    found = np.array([in_order.index(number) for number in found])
    centres = unit(np.eye(len(in_order), dtype=use.dtype)[found].T @ use[nodes])
    classes = np.where(is_seen, (use @ centres.T).argmax(axis=1), -1)
    classes[nodes] = found
    return Manifold(nodes, neighbours, classes)


def layout(neighbours: np.ndarray) -> np.ndarray:
    """A point in the plane for each node. Neighbours attract each other, and all nodes repel, as in t-SNE."""
    joined = _joined(neighbours)
    start = _eigenvectors(joined, 3)[:, :2]
    points = (start / start.std() + np.random.default_rng(0).normal(0, 0.1, start.shape)).astype(np.float32)
    attraction, velocity = (joined / joined.sum()).astype(np.float32), np.zeros_like(points)
    for step in range(LAYOUT_STEPS):
        squares = (points**2).sum(axis=1)
        nearness = 1 / (1 + squares + squares[:, None] - 2 * points @ points.T)
        pull = ((4 if step < LAYOUT_STEPS / 4 else 1) * attraction - nearness / nearness.sum()) * nearness
        velocity = 0.8 * velocity + len(points) / 2 * (pull @ points - pull.sum(axis=1, keepdims=True) * points)
        points += velocity
    return points


def _joined(neighbours: np.ndarray) -> np.ndarray:
    edges = np.zeros((len(neighbours), len(neighbours)))
    np.put_along_axis(edges, neighbours, 1, axis=1)
    return edges + edges.T


def _eigenvectors(joined: np.ndarray, count: int) -> np.ndarray:
    """Of the normalised graph, as columns. The last is the leading one, which only follows the degrees."""
    scale = 1 / np.sqrt(joined.sum(axis=1))
    return eigh(joined * scale * scale[:, None], subset_by_index=(len(joined) - count, len(joined) - 1))[1]
