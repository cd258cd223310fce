"""Learns the weighted phonetiser, and packs its rows into the table that the runtime reads."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from fstmorph.core.sound_search import FACT_NAMES, MAX_SOUNDS, Contexts, Pronouncer
from fstmorph.core.sound_weights import WEIGHT_SCALE, SoundWeights
from fstmorph.learn.rules.vowels import find_vowels
from fstmorph.learn.sounds.ngrams import ngram_rows
from fstmorph.learn.sounds.spelled import Entry, Inventory, Spelled
from fstmorph.learn.sounds.training import ngram_keys, trained_rows

# The windows of the screen, as letters to the left and to the right. Those with fewer to the right count too.
SCREEN = (0, 3), (1, 2), (2, 2)
# Every window of letters with at most so many around the one in question, and at most so many on a side.
WINDOW, WINDOW_SIDE = 5, 5
# Each line stands for the templates that ask its first fact, its first two, and so on.
CHAINS = """
    kind+1 kind+2 kind+3 kind+4
    kind-1 kind+1 kind+2 kind+3
    kind-1 kind-2 letter+1 letter+2
    kind+1 letter+2 letter+3 letter+4
    kind+1 kind+2 letter+3 letter+4 letter+5
    letter+1 kind+2 kind+3
    letter+1 letter+2 kind+3 kind+4
    letter-1 kind+1 kind+2
    letter-1 letter+2 letter+3
    letter+2 letter+3 letter+4
    letter-2 letter-3 letter-4
    capital letter+1 letter+2
    syllables_before syllables_after kind+1 kind+2
    syllables_before letter-1 letter-2
    syllables_after letter+1 letter+2
    syllables_after last1 last2 last3 last4
    letters_after kind+1 kind+2 capital
    first1 first2 first3 first4
    sound-1 sound-2 letter+1 letter+2
    sound-1 letter+1 letter+2 letter+3
    sound-1 kind+1 kind+2 kind+3
    sound-1 syllables_after syllables_before
    sound-2 sound-3 sound-4
    same_letter letter+1
    same_letter sound-1
    last_vowel last_heard
    last_vowel letter+1
    last_vowel kind+1 kind+2 syllables_after
    sound-2 letter+1 letter+2
    sound-3 sound-4
    sound-4
    sound-5
    sound-6
"""
# How much the n-gram model counts beside the trained rows.
NGRAM_SHARE = 0.7
# By how much the screen must prefer a sound for the other contexts to go unasked.
MARGIN = 3.5
BUCKET_ROWS = 4
BUCKET = np.dtype([("rows", np.int8, (BUCKET_ROWS, MAX_SOUNDS)), ("checks", "<u2", BUCKET_ROWS)])


def learn_weights(aligned: Sequence[Entry], inventory: Inventory, max_bytes: int) -> SoundWeights:
    vowels = find_vowels(word for word, _ in aligned[:: len(aligned) // 5000 + 1])
    is_vowel = [int(letter in vowels) for letter in inventory.letters]
    model = SoundWeights(
        inventory.letters, inventory.sounds, is_vowel, _templates(), MARGIN, {}, bytes(BUCKET.itemsize)
    )
    if numbered := inventory.numbered(aligned):
        model = model._replace(table=_table(model, inventory.spelled(numbered), max_bytes))
    return model._replace(listed=_listed(aligned, Pronouncer(model)))


def _templates() -> list[tuple[int, int]]:
    screen = [_window(left, right) for left, right in SCREEN]
    windows = [_window(left, min(WINDOW - left, WINDOW_SIDE)) for left in range(WINDOW_SIDE + 1)]
    templates: list[tuple[int, int]] = []
    for chains in screen, [*windows, *map(str.split, CHAINS.splitlines())]:
        numbers: dict[tuple[int, str], int] = {}
        for chain in chains:
            parent = -1
            for fact in "letter+0", *chain:
                if (parent, fact) not in numbers:
                    numbers[parent, fact] = len(templates)
                    templates.append((parent, FACT_NAMES.index(fact)))
                parent = numbers[parent, fact]
    return templates


def _window(left: int, right: int) -> list[str]:
    return [f"letter{offset:+d}" for offset in (*range(-1, -left - 1, -1), *range(1, right + 1))]


def _table(model: SoundWeights, words: Spelled, max_bytes: int) -> bytes:
    contexts = Contexts(model.templates, model.is_vowel, model.silences)
    parts = [
        _in_steps(*ngram_rows(words, ngram_keys(contexts, words)), NGRAM_SHARE),
        _in_steps(*trained_rows(contexts, words, list(map(len, model.sounds)), model.margin), 1),
    ]
    keys, rows = map(np.concatenate, zip(*parts, strict=True))
    return _packed(keys, rows, max_bytes)


def _in_steps(keys: np.ndarray, rows: np.ndarray, share: float) -> tuple[np.ndarray, np.ndarray]:
    rows *= share * WEIGHT_SCALE
    return keys, rows.round(out=rows).clip(-127, 127, out=rows).astype(np.int8)


def _packed(keys: np.ndarray, rows: np.ndarray, max_bytes: int) -> bytes:
    """Where more rows fall into a bucket than it holds, those with the smallest weights are left out."""
    worth = np.abs(rows).max(1)
    kept = np.flatnonzero(worth)
    bucket_count = min(len(kept) + 1, max_bytes // BUCKET.itemsize)
    buckets = ((keys[kept] >> np.uint64(32)) * np.uint64(bucket_count) >> np.uint64(32)).astype(np.int64)
    order = np.argsort(buckets * 128 - worth[kept], kind="stable")
    kept, buckets = kept[order], buckets[order]
    sizes = np.bincount(buckets, minlength=bucket_count)
    ranks = np.arange(len(kept)) - (np.cumsum(sizes) - sizes)[buckets]
    fits = ranks < BUCKET_ROWS
    places, kept = (buckets[fits], ranks[fits]), kept[fits]
    table = np.zeros(bucket_count, BUCKET)
    table["rows"][places], table["checks"][places] = rows[kept], (keys[kept] >> np.uint64(16)).astype(np.uint16)
    return table.tobytes()


def _listed(aligned: Sequence[Entry], pronouncer: Pronouncer) -> dict[str, list[str]]:
    """The words that the weights get wrong, that have variants, or that differ from another by case alone."""
    spellings: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for word, sounds in aligned:
        variants = spellings[word.lower()].setdefault(word, [])
        if (phones := " ".join(filter(None, sounds))) not in variants:
            variants.append(phones)
    written = list(dict(aligned))
    guesses = dict(zip(written, pronouncer.best(written), strict=True))
    listed = {}
    for lower, words in spellings.items():
        if any(variants != [guesses[word]] for word, variants in words.items()):
            listed[lower] = usual = words[max(words)]
            listed |= {word: variants for word, variants in words.items() if variants != usual}
    return listed
