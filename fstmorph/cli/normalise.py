"""`normalise`: an old or careless spelling a line, with its modern one."""

from argparse import Namespace
from itertools import tee

from fstmorph import load
from fstmorph.cli.files import read_words, write
from fstmorph.cli.options import Commands, add_command, add_filter_arguments


def register(commands: Commands) -> None:
    summary, example = "Print each word's modern spelling.", "printf 'vnd\\nTheil\\numb\\n' | fstmorph normalise de"
    parser = add_command(commands, "normalise", normalise, summary, example, ["normalize"])
    add_filter_arguments(parser, "a word a line")


def normalise(options: Namespace) -> None:
    """An empty line stays, since it may mark the end of a sentence."""
    normaliser = load(options.model).tools.normaliser
    asked, echoed = tee(read_words(options.file))
    for moderns, words in zip(normaliser.normalise_batches(asked), echoed, strict=True):
        rows = zip(words, moderns, strict=True)
        write("".join([f"{word}\t{modern}\n" if word else "\n" for word, modern in rows]).encode())
