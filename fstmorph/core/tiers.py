"""The tiers of a cascade. The first that answers wins, and each weighs more than all before it."""

from typing import NamedTuple


class Tier(NamedTuple):
    name: str
    mark: str  # The feature that ends each of the tier's readings, if any.
    weight: float


LISTED = Tier("listed", "", 0.0)
RESPELLED = Tier("respelled", "RESPELLED", 100.0)
BUILT = Tier("built", "BUILT", 200.0)
# Far above BUILT, whose weights grow with the number of parts. It has no transducer: the runtime looks up the
# modern spelling, and adds this weight to its readings.
NORMALISED = Tier("normalised", "NORMALISED", 2_500.0)
SOUNDS_LIKE = Tier("soundslike", "SOUNDSLIKE", 5_000.0)
GUESSED = Tier("guessed", "GUESS", 10_000.0)

TIERS = {tier.name: tier for tier in (LISTED, RESPELLED, BUILT, NORMALISED, SOUNDS_LIKE, GUESSED)}
MARKS = frozenset(tier.mark for tier in TIERS.values() if tier.mark)
