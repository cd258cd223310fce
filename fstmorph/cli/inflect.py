"""`inflect`: UniMorph rows with their forms filled in, or whole tables."""

import sys
from argparse import Namespace

from fstmorph import Analyser, Form, load
from fstmorph.cli.files import read_lines, write
from fstmorph.cli.options import Commands, add_command, add_filter_arguments
from fstmorph.core.cell_order import cell_order
from fstmorph.core.tags import format_tags


def register(commands: Commands) -> None:
    summary = "Print the form for each lemma and tags, or a lemma's whole table."
    example = "echo Haus | fstmorph inflect de\n  printf 'Haus\\t\\tN;DAT;PL\\n' | fstmorph inflect de"
    parser = add_command(commands, "inflect", inflect, summary, example)
    add_filter_arguments(parser, "rows of lemma, empty form and tags; or lemmas, with or without a part of speech")
    parser.add_argument(
        "--format", choices=["rows", "table"], help="how whole tables are printed: drawn on a terminal, else as rows"
    )


def inflect(options: Namespace) -> None:
    model = load(options.model)
    drawn = options.format == "table" if options.format else sys.stdout.isatty()
    for lines in read_lines(options.file):
        write("".join([_answer(model, line, drawn) for line in lines.split("\n")[:-1]]).encode())


def _answer(model: Analyser, line: str, drawn: bool) -> str:
    lemma, second, tags, *_ = [field.strip() for field in f"{line}\t\t".split("\t")]
    if tags:
        return f"{lemma}\t{next(iter(model.generate(lemma, tags)), '') if lemma else ''}\t{tags}\n"
    if not lemma:
        return "\n"
    forms = sorted(model.inflect(lemma, second), key=lambda form: cell_order(form.tags))
    if drawn:
        from fstmorph.cli.drawing import draw_tables

        return draw_tables(lemma, forms)
    return _rows(lemma, forms) or f"{lemma}\t\t{second}\n"


def _rows(lemma: str, forms: list[Form]) -> str:
    return "".join(f"{lemma}\t{form.text}\t{format_tags(form.tags)}\n" for form in forms)
