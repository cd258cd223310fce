"""`inflect`: UniMorph rows with their forms filled in, or whole tables."""

from argparse import Namespace

from fstmorph import Analyser, load
from fstmorph.cli.files import read_lines, write
from fstmorph.cli.options import Commands, add_command, add_filter_arguments
from fstmorph.core.tags import format_tags


def register(commands: Commands) -> None:
    summary = "Print the form for each lemma and tags, or a lemma's whole table."
    parser = add_command(commands, "inflect", inflect, summary, "echo Haus | fstmorph inflect de")
    add_filter_arguments(parser, "rows of lemma, empty form and tags, or bare lemmas")


def inflect(options: Namespace) -> None:
    model = load(options.model)
    for lines in read_lines(options.file):
        write("".join([_answer(model, line) for line in lines.split("\n")[:-1]]).encode())


def _answer(model: Analyser, line: str) -> str:
    lemma, *others = [field.strip() for field in line.split("\t")]
    if not lemma:
        return "\n"
    if others and (tags := others[:2][-1]):
        return f"{lemma}\t{next(iter(model.generate(lemma, tags)), '')}\t{tags}\n"
    return (
        "".join(f"{lemma}\t{form.text}\t{format_tags(form.tags)}\n" for form in model.inflect(lemma))
        or f"{lemma}\t\t\n"
    )
