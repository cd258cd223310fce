"""`analyse` and `generate`: a query a line, answered in the layout of hfst-lookup."""

from argparse import Namespace

from fstmorph import load
from fstmorph.cli.files import read_lines, write
from fstmorph.cli.options import Commands, add_command, add_filter_arguments
from fstmorph.runtime.listing import list_analyses, list_forms


def register(commands: Commands) -> None:
    summary, example = "Print each word's readings, best first.", "echo Häusern | fstmorph analyse de"
    add_filter_arguments(add_command(commands, "analyse", analyse, summary, example, ["analyze"]), "a word a line")
    summary, example = "Print each analysis's forms, best first.", "echo Haus+N+DAT+PL | fstmorph generate de"
    add_filter_arguments(add_command(commands, "generate", generate, summary, example), "an analysis a line")


def analyse(options: Namespace) -> None:
    lookup = load(options.model).tools.lookup
    for lines in read_lines(options.file):
        write(list_analyses(lookup, lines.encode()))


def generate(options: Namespace) -> None:
    generation = load(options.model).tools.generation
    for lines in read_lines(options.file):
        write(list_forms(generation.forms_of_analysis, lines.encode()))
