"""How well `analyse` fills in the LEMMA and FEATS of treebanks, given more and more of their other columns.

    python benchmarks/treebanks.py DATA

DATA has treebanks/de_*.conllu and treebanks/en_*.conllu. Prints a Markdown table.
"""

import sys
from pathlib import Path

import fstmorph
from fstmorph.integrations.conllu import DEPREL, FEATS, FORM, HEAD, LEMMA, UPOS, XPOS, Filler
from fstmorph.runtime.streams import Lines

CONTENT = {"NOUN", "VERB", "ADJ", "AUX", "ADV"}
# Those that the built-in languages inflect for. The treebanks also have lexical ones, such as Poss and Typo.
INFLECTIONAL = ("Case", "Degree", "Gender", "Mood", "Number", "Person", "Tense", "VerbForm")
GIVEN = {"FORM": (), "and UPOS": (UPOS,), "and the parse": (UPOS, HEAD, DEPREL)}

Rows = list[list[str]]


def filled(code: str, gold: Rows, kept: tuple[int, ...], join_particles: bool) -> Rows:
    hidden = {LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL} - set(kept)
    text = "".join("\t".join("_" if n in hidden else cell for n, cell in enumerate(row)) + "\n" for row in gold)
    answer = Filler(fstmorph.load(code), ("lemma", "feats"), False, join_particles).fill(Lines(text, code, 1))
    return [line.split("\t") for line in answer.decode().split("\n")]


def features(row: list[str]) -> set[str]:
    return {feature for feature in row[FEATS].split("|") if feature.partition("=")[0] in INFLECTIONAL}


def percent(hits: list[bool]) -> str:
    return f"{100 * sum(hits) / len(hits):.2f}"


def verbs_with_particles(gold: Rows) -> set[int]:
    """Their lines. The German treebank marks some particles only in XPOS."""
    lines, verbs = {}, set()
    for line, row in enumerate(gold):
        lines[row[0]] = line
        if len(row) == 10 and (row[DEPREL] == "compound:prt" or row[XPOS] == "PTKVZ") and int(row[HEAD]) < int(row[0]):
            verbs.add(lines.get(row[HEAD], -1))
    return verbs


def main() -> None:
    print(
        "| treebank | given | lemmas of content words | lemmas of all words | features right | features found "
        "| words with just the right features | verbs joined | of these, marked in the treebank |\n|---|---"
        + "|--:" * 7
        + "|"
    )
    for path in sorted(Path(sys.argv[1], "treebanks").glob("*.conllu")):
        gold = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
        words = [n for n, row in enumerate(gold) if row[0].isdigit() and row[LEMMA] != "_" and row[UPOS] != "PUNCT"]
        content = [n for n in words if gold[n][UPOS] in CONTENT and gold[n][FORM].isalpha()]
        marked = verbs_with_particles(gold)
        for given, kept in GIVEN.items():
            # Neither treebank joins particles.
            ours, joining = (filled(path.name[:2], gold, kept, join) for join in (False, True))
            joined = {n for n in words if ours[n][LEMMA] != joining[n][LEMMA]}
            is_right = {n: ours[n][LEMMA].lower() in gold[n][LEMMA].lower().split("|") for n in words}
            pairs = [(features(ours[n]), features(gold[n])) for n in words]
            cells = [
                percent([is_right[n] for n in content]),
                percent(list(is_right.values())),
                percent([feature in right for found, right in pairs for feature in found]),
                percent([feature in found for found, right in pairs for feature in right]),
                percent([found == right for found, right in pairs]),
                len(joined),
                f"{len(joined & marked)} of {len(marked)}",
            ]
            print(f"| {path.stem} | {given} |", *(f"{cell} |" for cell in cells))


if __name__ == "__main__":
    main()
