"""Tags as people type them: telling them from words, and giving each cell one spelling."""

import re
from functools import lru_cache

from fstmorph.core.tags import Tags, parse_tags

PARTS_OF_SPEECH = frozenset(
    "V N PROPN ADJ PRO CLF ART DET ADV AUX ADP COMP CONJ NUM PART INTJ VERB NOUN PRON CCONJ SCONJ".split()  # noqa: SIM905
)
GENDERS = frozenset({"MASC", "FEM", "NEUT"})
# These only help to find the tags in a file. Any other feature is as good once they are found.
_COMMON = PARTS_OF_SPEECH | GENDERS | frozenset(
    """SG PL DU NOM ACC GEN DAT INS INST LOC VOC ABL ALL ESS ERG ABS PRT COM PRS PST FUT IND SBJV IMP COND OPT POT
    NFIN INF PTCP CVB MSDR PFV IPFV PRF PROG HAB ACT PASS MID POS NEG DEF INDF CMPR SPRL ANIM INAN INCL EXCL
    SINGULAR PLURAL DUAL NOMINATIVE ACCUSATIVE GENITIVE DATIVE PRESENT PRES PAST FUTURE PARTICIPLE INFINITIVE
    IMPERATIVE SUBJUNCTIVE GERUND COMPARATIVE SUPERLATIVE""".split()  # noqa: SIM905
)  # fmt: skip
_PERSON = re.compile(r"[1-4](?:SG|PL|DU|S|P)")
_PIECE = re.compile(r"[^\s;.,+:/|()_-]+")

_POS_NAMES = {"VERB": "V", "NOUN": "N", "ADJECTIVE": "ADJ", "ADVERB": "ADV", "PRONOUN": "PRO", "PRON": "PRO"}
_GENDER_NAMES = {"M": "MASC", "F": "FEM", "N": "NEUT", "MASCULINE": "MASC", "FEMININE": "FEM", "NEUTER": "NEUT"}


@lru_cache(maxsize=1 << 12)
def looks_like_tags(text: str) -> bool:
    pieces = _PIECE.findall(text.upper())
    known = sum(piece in _COMMON or bool(_PERSON.fullmatch(piece)) for piece in pieces)
    named = sum(not piece.isdigit() for piece in pieces)
    return (known > 0 and (2 * known >= named or ";" in text)) or (";" in text and text.isascii() and text.isupper())


def could_be_tags(text: str) -> bool:
    """In a column that should hold tags, any that are in capitals will do."""
    return looks_like_tags(text) or (text.isupper() and text.isascii()) or text.upper() in _POS_NAMES


def typed_tags(text: str) -> Tags:
    """`nom; sg; n` and `N NOM SG` are both N;NOM;SG: in capitals, with the part of speech first."""
    text = text.upper()
    if ";" not in text and "(" not in text:
        text = re.sub(r"[\s,]+", ";", text)
    return pos_first(tuple("".join(feature.split()) for feature in parse_tags(text)))


def pos_first(tags: Tags) -> Tags:
    kinds = [feature.partition(".")[0] for feature in tags]
    places = [place for place, kind in enumerate(kinds) if kind in PARTS_OF_SPEECH]
    place = min(places, key=lambda place: kinds[place] not in ("V", "N"), default=0)
    return (*tags[place : place + 1], *tags[:place], *tags[place + 1 :])


def part_of_speech(tags: Tags) -> str:
    """Empty if the tags name none."""
    return kind if tags and (kind := tags[0].partition(".")[0]) in PARTS_OF_SPEECH else ""


def short_pos(tags: Tags) -> Tags:
    """UniMorph's V for `VERB`."""
    return tuple(_POS_NAMES.get(feature, feature) for feature in tags)


def short_gender(tags: Tags) -> Tags:
    return tuple(_GENDER_NAMES.get(feature, feature) for feature in tags)
