"""What letter-to-sound rules give a build: a phonetiser and the sounds-like tier."""

from dataclasses import replace

from fstmorph.compiler.cascade import CompiledTier, analyser_tier, role_tier
from fstmorph.compiler.child import Child
from fstmorph.compiler.decompile import decompiled
from fstmorph.compiler.sound_rules import spaced_sounds
from fstmorph.compiler.sounds_like import sounds_like
from fstmorph.compiler.toolchain import compile_rules
from fstmorph.core.formats import PHONETISER_FILE
from fstmorph.core.fst import Fst
from fstmorph.core.tiers import LISTED, SOUNDS_LIKE, TIERS
from fstmorph.language import Sounds
from fstmorph.pipeline.folder import Build
from fstmorph.pipeline.phonetiser import PHONETISER_FILES, coarse_rules
from fstmorph.pipeline.user_sources import Sources
from fstmorph.progress import step

# A user's weights are on no known scale, so size alone bounds the tier.
WRITTEN = Sounds(reach=100, capital_reach=100)
LEARNED = Sounds(reach=100, capital_reach=100, most_arcs=200_000)


def with_sounds_like(build: Build, sources: Sources) -> Build:
    """Written rules replace a base's tier, and learned ones do not."""
    others = [tier for tier in build.analyser if tier.name != SOUNDS_LIKE.name]
    if not sources.sound_rules and len(others) < len(build.analyser):
        return build
    with step("Compiling the sounds-like tier"):
        if not sources.sound_rules:
            rules, settings = coarse_rules(sources.pronunciations), LEARNED
        else:
            rules, settings = Child(compile_rules, sources.sound_rules).result(), WRITTEN
        # A dictionary has already given a better phonetiser.
        if not sources.pronunciations:
            kept = {name: data for name, data in build.notes.items() if name not in PHONETISER_FILES}
            build = replace(build, notes=kept | Child(rule_phonetiser, rules).result())
        listed = [tier for tier in others if tier.name == LISTED.name]
        tiers = Child(_tiers, rules, listed, settings).result()
    return replace(build, analyser=sorted(others + tiers, key=lambda tier: TIERS[tier.name].weight))


def rule_phonetiser(rules: Fst) -> dict[str, bytes]:
    return {PHONETISER_FILE: role_tier("phonetiser", LISTED, spaced_sounds(rules)).hfstol}


def _tiers(rules: Fst, listed: list[CompiledTier], settings: Sounds) -> list[CompiledTier]:
    """There is no tier where no listed word has another spelling."""
    tiers = (sounds_like(rules, decompiled(tier.hfstol), settings) for tier in listed)
    return [analyser_tier(SOUNDS_LIKE, tier) for tier in tiers if len(tier.arcs)]
