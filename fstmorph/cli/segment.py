"""`segment` and `conflate`: a word's morphs, and the words that belong together."""

from argparse import Namespace

from fstmorph import load
from fstmorph.cli.files import read_words, write
from fstmorph.cli.options import Commands, add_command, add_filter_arguments


def register(commands: Commands) -> None:
    summary, example = "Print each word with its morphs.", "echo abgebaut | fstmorph segment de"
    add_filter_arguments(add_command(commands, "segment", segment, summary, example), "a word a line")
    summary = "Print the words in classes that share a lemma, a class a line."
    example = "printf 'Haus\\nging\\nHäusern\\ngehen\\n' | fstmorph conflate de"
    add_filter_arguments(add_command(commands, "conflate", conflate, summary, example), "a word a line")


def segment(options: Namespace) -> None:
    segmenter = load(options.model).tools.segmenter
    for words in read_words(options.file):
        rows = zip(words, segmenter.segment_words(words), strict=True)
        write("".join([f"{word}\t{morphs}\n" if word else "\n" for word, morphs in rows]).encode())


def conflate(options: Namespace) -> None:
    words = (word for words in read_words(options.file) for word in words if word)
    write("".join(["\t".join(related) + "\n" for related in load(options.model).conflate(words)]).encode())
