"""Seeded text in a made-up language that inflects as English does, with the true forms of its words."""

import random

VERB_FRAMES = ("they will {} it", "she often {} it", "they have {} it", "she is {} it")
NOUN_FRAMES = ("a {} was here", "two {} were here")


def stems(count, seed=0):
    chance = random.Random(seed)
    letters = ["bdfklmnprtv", "aiou", "bdfklmnprtv", "aiou", "bfklmptv"]
    return list(dict.fromkeys("".join(map(chance.choice, letters)) for _ in range(2 * count)))[:count]


def verb(lemma):
    stem = lemma.removesuffix("e")
    return [lemma, lemma + "s", stem + "ed", stem + "ing"]


_STEMS = stems(240)
VERBS = [verb("care"), *(verb(stem + "e" * (number % 2)) for number, stem in enumerate(_STEMS[:140]))]
NOUNS = [[stem, stem + "s"] for stem in ("car", *_STEMS[140:])]


def sentences():
    """Each word has a companion of its own, which stands in for its meaning."""
    chance = random.Random(1)
    companions = iter(stems(300, seed=2))
    found = []
    for tables, frames in (VERBS, VERB_FRAMES), (NOUNS, NOUN_FRAMES):
        for forms in tables:
            count, companion = chance.randint(2, 12), next(companions)[::-1] + "x"
            for form, frame in zip(forms, frames, strict=True):
                found += [f"{frame.format(form)} {companion}.".capitalize()] * (count + chance.randint(0, 2))
    chance.shuffle(found)
    return found
