"""Words as short vectors: the positive PMI of their contexts, reduced by SVD."""

import numpy as np
from scipy.sparse import csr_array

DIMENSIONS = 96
# The axes are found from the commonest words, and the others are projected onto them.
WORDS_FOR_AXES = 6000
# Rare contexts would otherwise have the highest PMI.
CONTEXT_DAMPING = 0.75


def word_vectors(counts: csr_array) -> np.ndarray:
    """A unit vector for each row, or zeros if it has no contexts. The commonest words come first."""
    contexts = counts.sum(axis=0) ** CONTEXT_DAMPING
    common = _positive_pmi(counts[:WORDS_FOR_AXES], contexts)
    # Subspace iteration from a fixed start finds the leading singular vectors well enough, in a few products.
    axes = np.random.default_rng(0).standard_normal((counts.shape[1], DIMENSIONS + 16), np.float32)
    for _ in range(2):
        axes = np.linalg.qr(common.T @ (common @ axes))[0]
    _, values, turn = np.linalg.svd(common @ axes, full_matrices=False)
    # The first axis says little but how common a word is.
    kept = slice(1, DIMENSIONS + 1)
    axes = axes @ turn[kept].T / np.sqrt(values[kept] + 1e-6)
    batches = (counts[start : start + WORDS_FOR_AXES] for start in range(0, counts.shape[0], WORDS_FOR_AXES))
    return np.concatenate([unit(_positive_pmi(batch, contexts) @ axes) for batch in batches])


def _positive_pmi(counts: csr_array, contexts: np.ndarray) -> csr_array:
    expected = np.repeat(counts.sum(axis=1), np.diff(counts.indptr)) * contexts[counts.indices] / contexts.sum()
    pmi = csr_array((np.log(counts.data / expected).clip(0), counts.indices, counts.indptr), counts.shape, copy=True)
    pmi.eliminate_zeros()
    lengths = np.sqrt(pmi.power(2).sum(axis=1))
    pmi.data /= np.repeat(lengths, np.diff(pmi.indptr))
    return pmi


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
