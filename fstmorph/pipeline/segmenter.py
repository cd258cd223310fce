"""From words to a segmenter: learns the morphs, and gives the files of the build that hold them."""

from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise

from fstmorph.compiler.cascade import joined_hfstol, role_tier
from fstmorph.compiler.segmenter import guessing_segmenter, listed_segmenter
from fstmorph.core.formats import SEGMENTER_FILE
from fstmorph.core.tiers import GUESSED, LISTED
from fstmorph.learn.morphs import Method, MorphModel, learn_morphs
from fstmorph.learn.morphs.grammar import morph_grammar
from fstmorph.pipeline.user_sources import Sources
from fstmorph.progress import step

MORPHS_FILE = "morphs.txt"
_METHODS: dict[str | None, Method] = {"morphs": "recursive", "signatures": "hints"}


def learn_segmentation(sources: Sources, signature_cuts: Mapping[str, tuple[int, ...]]) -> MorphModel:
    """`signature_cuts` are offsets into lower-case words."""
    given = dict(item for word, morphs in sources.segmentations.items() for item in _single_words(word, morphs))
    headwords = [lemma.text for lemma in sources.lemmas]
    with step("Learning morphs"):
        return learn_morphs(sources.counts, given, headwords, signature_cuts, _METHODS.get(sources.learner, "vote"))


def segmenter_files(segmentation: MorphModel) -> dict[str, bytes]:
    with step("Compiling the segmenter"):
        tiers = [
            role_tier("segmenter", LISTED, listed_segmenter(segmentation)),
            role_tier("segmenter", GUESSED, guessing_segmenter(morph_grammar(segmentation))),
        ]
    ranked = sorted(segmentation.counts().items(), key=lambda item: (-item[1], item[0]))
    rows = ["morph\tcategory\tcount\n", *(f"{text}\t{category}\t{count}\n" for (text, category), count in ranked)]
    return {SEGMENTER_FILE: joined_hfstol([tier.hfstol for tier in tiers]), MORPHS_FILE: "".join(rows).encode()}


def _single_words(phrase: str, morphs: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The morphs of a phrase leave out its spaces, which are cuts in any case."""
    cuts, start = set(accumulate(map(len, morphs))), 0
    for word in phrase.split():
        inner = [offset for offset in range(1, len(word)) if start + offset in cuts]
        yield word, tuple(word[first:end] for first, end in pairwise([0, *inner, len(word)]))
        start += len(word)
