"""The tiers of a cascade. The first that answers wins, and each weighs more than all before it."""

from typing import NamedTuple


class Tier(NamedTuple):
    name: str
    mark: str  # The feature that ends each of the tier's readings, if any.
    weight: float
    meaning: str


LISTED = Tier("listed", "", 0.0, "the lexicon has this word")
RESPELLED = Tier("respelled", "RESPELLED", 100.0, "the lexicon has this word in another spelling")
BUILT = Tier("built", "BUILT", 200.0, "a compound or derivation of listed words")
# Far above BUILT, whose weights grow with the number of parts. It has no transducer: the runtime looks up the
# modern spelling, and adds this weight to its readings.
NORMALISED = Tier("normalised", "NORMALISED", 2_500.0, "the model knows this word in its modern spelling")
SOUNDS_LIKE = Tier("soundslike", "SOUNDSLIKE", 5_000.0, "the lexicon has a word that sounds like this")
GUESSED = Tier("guessed", "GUESS", 10_000.0, "the lexicon lacks this word, so rules were applied")

TIERS = {tier.name: tier for tier in (LISTED, RESPELLED, BUILT, NORMALISED, SOUNDS_LIKE, GUESSED)}
MARKS = frozenset(tier.mark for tier in TIERS.values() if tier.mark)
