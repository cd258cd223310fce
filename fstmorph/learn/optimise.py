"""The one log-linear trainer: L-BFGS on a sparse matrix of features.

To learn that `Zeitung` takes `-en` and not `-e`, give it a row for each of the two, with a feature such as
(ends in `ung`, takes `-en`) in a column, and say that the first row is right.
"""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from threadpoolctl import ThreadpoolController

# Takes a score for each row. Gives a loss, and its derivative by each score.
Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]
Objective = Callable[[np.ndarray], tuple[float, np.ndarray]]

_THREADS = ThreadpoolController()


def objective(features: csr_array, loss: Loss, penalty: float) -> Objective:
    """The loss as a function of the weights, plus `penalty` times half their squared length, with its gradient."""

    def evaluate(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, slopes = loss(features @ weights)
        return value + penalty * float(weights @ weights) / 2, features.T @ slopes + penalty * weights

    return evaluate


def train(features: csr_array, loss: Loss, penalty: float, iterations: int = 100) -> np.ndarray:
    """A weight for each column. The same input gives the same bits, however many cores there are."""
    if not features.shape[1]:
        return np.zeros(0)
    evaluate = objective(features, loss, penalty)
    # Common features curve the loss far more than rare ones. Evening that out saves most of the iterations.
    _, slopes = loss(np.zeros(features.shape[0]))
    scale = 1 / np.sqrt(penalty + 0.003 * (features.power(2).T @ np.abs(slopes)))

    def evened(point: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = evaluate(point * scale)
        return value, gradient * scale

    options = {"maxiter": iterations, "ftol": 1e-5, "maxcor": 6}
    with _THREADS.limit(limits=1):
        return minimize(evened, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options=options).x * scale


def choice_loss(starts: np.ndarray, right: np.ndarray) -> Loss:
    """Negative log-likelihood where each example is a run of rows, from `starts[n]`, of which `right[n]` is right."""

    def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
        sizes = np.diff(starts, append=len(scores))
        shifted = scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)
        slopes = np.exp(shifted)
        totals = np.add.reduceat(slopes, starts)
        slopes /= np.repeat(totals, sizes)
        slopes[right] -= 1
        return float(np.log(totals).sum() - shifted[right].sum()), slopes

    return loss
