"""Placing things on a plane, given only the distances between them."""

import numpy as np

from lifelong.arrays import Floats

_ROUNDS = 100


def plane(distances: Floats) -> Floats:
    """(n, 2) points for (n, n) distances: classical scaling, refined by stress majorisation."""
    count = len(distances)
    squares = distances.astype(np.float64) ** 2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1, keepdims=True) + squares.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    points = np.zeros((count, 2))
    points[:, :count] = (vectors * np.sqrt(values.clip(0)))[:, ::-1][:, :2]
    for _ in range(_ROUNDS):
        apart = np.hypot(*(axis[:, None] - axis for axis in points.T))
        pull = np.divide(distances, apart, out=np.zeros_like(apart), where=apart > 1e-12)
        points = (pull.sum(axis=1, keepdims=True) * points - pull @ points) / count
    return points
