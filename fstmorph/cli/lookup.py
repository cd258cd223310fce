"""`analyse` and `generate`: a query a line, answered in the layout of hfst-lookup."""

from argparse import Namespace

from fstmorph import load
from fstmorph.cli.files import read_lines, write
from fstmorph.cli.options import Commands, add_command, add_filter_arguments
from fstmorph.runtime.halves import Halves
from fstmorph.runtime.listing import list_analyses, list_forms

# So many bytes are worth handing to a second core.
LEAST_TO_SHARE = 4096


def register(commands: Commands) -> None:
    summary, example = "Print each word's readings, best first.", "echo Häusern | fstmorph analyse de"
    add_filter_arguments(add_command(commands, "analyse", analyse, summary, example, ["analyze"]), "a word a line")
    summary, example = "Print each analysis's forms, best first.", "echo Haus+N+DAT+PL | fstmorph generate de"
    add_filter_arguments(add_command(commands, "generate", generate, summary, example), "an analysis a line")


def analyse(options: Namespace) -> None:
    halves = Halves(load(options.model).tools.lookup)
    for lines in map(str.encode, read_lines(options.file)):
        middle = lines.find(b"\n", len(lines) // 2) + 1
        if middle < LEAST_TO_SHARE:
            write(list_analyses(halves.lookup, lines))
        else:
            write(b"".join(halves.run(list_analyses, lines[:middle], lines[middle:])))


def generate(options: Namespace) -> None:
    generation = load(options.model).tools.generation
    for lines in read_lines(options.file):
        write(list_forms(generation.forms_of_analysis, lines.encode()))
