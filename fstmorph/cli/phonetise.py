"""`phonetise`: the phones of each word, its likeliest pronunciations, or the rules behind them."""

from argparse import ArgumentTypeError, Namespace

from fstmorph import load
from fstmorph.cli.files import read_words, write
from fstmorph.cli.options import Commands, add_command, add_filter_arguments
from fstmorph.errors import ModelError

MAX_BEST = 50


def register(commands: Commands) -> None:
    summary, example = "Print each word's phones.", "echo Theil | fstmorph phonetise de"
    parser = add_command(commands, "phonetise", phonetise, summary, example, ["phonetize"])
    add_filter_arguments(parser, "a word a line")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--best", metavar="N", type=_count, help="up to N pronunciations, each with its weight, and then an empty line"
    )
    instead.add_argument(
        "--rules", action="store_true", help="print the learned rules and exceptions, and read nothing"
    )


def phonetise(options: Namespace) -> None:
    tools = load(options.model).tools
    phonetiser = tools.phonetiser
    if options.rules:
        from fstmorph.core.sound_weights import RULES_FILE

        if not (tools.folder and (tools.folder / RULES_FILE).exists()):
            raise ModelError(f"{tools.path} has no {RULES_FILE}. Give the folder of a build with --pronunciations.")
        return write((tools.folder / RULES_FILE).read_bytes())
    for words in read_words(options.file):
        if options.best:
            rows = []
            for word in words:
                found = phonetiser.pronunciations(word, options.best) if word else []
                rows += [f"{word}\t{' '.join(phones)}\t{weight:.6f}\n" for phones, weight in found] + ["\n"]
        else:
            answers = zip(words, phonetiser.phonetise_words(words), strict=True)
            rows = [f"{word}\t{phones}\n" if word else "\n" for word, phones in answers]
        write("".join(rows).encode())


def _count(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) <= MAX_BEST):
        raise ArgumentTypeError(f"give a number from 1 to {MAX_BEST}")
    return int(text)
