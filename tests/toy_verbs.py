"""A made-up language that inflects like German, and a text in it."""

import random
from collections import Counter

from fstmorph.core.tables import Table
from fstmorph.core.tags import parse_tags

CELLS = [
    parse_tags(tags)
    for tags in "V;NFIN V;PRS;1;SG V;PRS;2;SG V;PRS;3;SG V;PRS;2;PL V;PST;3;SG V;PST;2;SG V;PST;3;PL V.PTCP;PST".split()  # noqa: SIM905
]
INFINITIVE, _, _, HE_DOES, YOU_DO, HE_DID, YOU_DID, THEY_DID, DONE = CELLS
SHARES = [30, 10, 4, 16, 4, 12, 2, 6, 16]


def verb(stem, past=None, participle=None, raised=None):
    """`verb("sag")` is weak, and `verb("brech", "brach", "broch", "brich")` is strong."""
    raised = raised or stem
    forms = [stem + "en", stem + "e", raised + "st", raised + "t", stem + "t"]
    if past:
        forms += [past, past + "st", past + "en", f"ge{participle}en"]
    else:
        forms += [stem + "te", stem + "test", stem + "ten", f"ge{stem}t"]
    return Table(stem + "en", dict(zip(CELLS, zip(forms), strict=True)))


WEAK = "sag lach mach frag lob hol kauf leb spiel such glaub hör lern wohn zeig koch dank mal pick nick misch wisch"
SEEDS = [
    *map(verb, WEAK.split()),
    verb("sing", "sang", "sung"),
    verb("trink", "trank", "trunk"),
    verb("flieg", "flog", "flog"),
    verb("sprech", "sprach", "sproch", "sprich"),
    verb("helf", "half", "holf", "hilf"),
    verb("werf", "warf", "worf", "wirf"),
]
UNSEEN = [
    *map(verb, ["wink", "blink", "klag", "tob", "rauch", "schenk"]),
    verb("spring", "sprang", "sprung"),
    verb("brech", "brach", "broch", "brich"),
    # No seed has this change of vowel.
    verb("bleib", "blieb", "blieb"),
]


def text_counts(tables):
    chance = random.Random(0)
    counts = Counter(dict.fromkeys(["und", "der", "nicht", "guten", "gute", "oben", "rot", "Haus"], 300))
    for table in tables:
        counts.update(chance.choices([forms[0] for forms in table.cells.values()], SHARES, k=chance.randint(200, 900)))
    return counts
