"""A made-up language whose words are a prefix or none, one or two stems, and up to two suffixes."""

import random

from fstmorph.evaluate.boundaries import boundary_scores

PREFIXES, NUMBERS, CASES = ["ú", "ze", "pre"], ["im", "ol"], ["a", "en", "us", "ek"]


def made_up_words(count, seed=0):
    """Each word with its morphs."""
    dice = random.Random(seed)
    stems = ["".join(map(dice.choice, ["bdfgkmptv", "aeiouä", "lnrs", "bdgkpt"])) for _ in range(count // 12)]
    words = {}
    while len(words) < count:
        slots = [(PREFIXES, 0.4), (stems, 1), (stems, 0.1), (NUMBERS, 0.4), (CASES, 0.8)]
        morphs = tuple(dice.choice(options) for options, chance in slots if dice.random() < chance)
        words["".join(morphs)] = morphs
    return words


def cut(model, word):
    return tuple(morph.text for morph in model.segment(word))


def f1(model, gold):
    return boundary_scores((cut(model, word), morphs) for word, morphs in gold.items()).f1
