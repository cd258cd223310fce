"""What the sounds-like tier and `--phonetise` make of old German text.

    python benchmarks/sounds_like.py DATA [--model de] [--sample 200]

DATA has text/de-drama.txt.gz and historical/*.dev.tsv. Prints Markdown tables, or a sample of the merges to read.
"""

import gzip
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from random import Random

import fstmorph
from fstmorph.core.tiers import GUESSED, SOUNDS_LIKE
from fstmorph.evaluate.coverage import seen_once
from fstmorph.pipeline.sound_variants import merged, sound_variants
from fstmorph.runtime.analyser import Analyser
from fstmorph.runtime.counting import count_text


def print_merges(words: Counter[str], variants: dict[str, str]) -> None:
    print("| the plays | as written | by sound | fall |\n|---|--:|--:|--:|")
    for name, measure in ("word types", len), ("words seen once", seen_once):
        before, after = measure(words), measure(merged(words, variants))
        print(f"| {name} | {before:,} | {after:,} | {1 - after / before:.1%} |")


def print_tier(model: Analyser, paths: list[Path]) -> None:
    """A lemma is right if it is one of the modern spelling's, in any case."""
    print("\n| corpus | tokens that no earlier tier reads | read by sound | right lemma |\n|---|--:|--:|--:|")
    for path in paths:
        rows = Counter(tuple(line.split("\t")) for line in path.read_text("utf-8").splitlines() if "\t" in line)
        unknown = read = right = 0
        for (old, modern), count in rows.items():
            best = next(iter(model.analyse(old)), None)
            if old.isalpha() and best and best.tier in (SOUNDS_LIKE.name, GUESSED.name):
                lemmas = {
                    a.lemma.lower() for word in (modern, modern.lower(), modern.title()) for a in model.analyse(word)
                }
                unknown += count
                read += count * (best.tier == SOUNDS_LIKE.name)
                right += count * (best.tier == SOUNDS_LIKE.name and best.lemma.lower() in lemmas)
        print(f"| {path.name.partition('.')[0]} | {unknown:,} | {read / unknown:.1%} | {right / read:.1%} |")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="de")
    parser.add_argument("--sample", type=int)
    options = parser.parse_args()
    model = fstmorph.load(options.model)
    with gzip.open(options.data / "text/de-drama.txt.gz") as text:
        words = count_text(model, text, lemmas=False)
    variants = sound_variants(model, words)
    if options.sample:
        for variant in Random(0).sample(sorted(variants), options.sample):
            print(variant, variants[variant], sep="\t")
    else:
        print_merges(words, variants)
        print_tier(model, sorted(options.data.glob("historical/*.dev.tsv")))


if __name__ == "__main__":
    main()
