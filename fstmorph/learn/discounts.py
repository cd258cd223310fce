"""Chen and Goodman's discounts for Kneser-Ney smoothing."""

import numpy as np


def estimated_discounts(counts: np.ndarray) -> np.ndarray:
    """For n-grams that were seen once, twice, and more often."""
    often = np.bincount(counts.clip(0, 5), minlength=6)[1:5] + 1.0
    times = np.arange(1, 4)
    return times - (times + 1) * often[0] / (often[0] + 2 * often[1]) * often[1:] / often[:3]
