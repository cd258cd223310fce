"""`complete`: tables with their empty cells filled in, from the lemma and the forms that are given."""

from argparse import Namespace
from itertools import islice
from pathlib import Path

from fstmorph import load
from fstmorph.cli.files import write
from fstmorph.cli.options import Commands, add_command, add_filter_arguments
from fstmorph.cli.reports import whole_number


def register(commands: Commands) -> None:
    summary = "Fill in the empty cells of tables, from the lemma and the given forms."
    example = r"printf 'springen\tsprang\tV;PST;3;SG\nspringen\t\tV;PST;3;PL\n' | fstmorph complete build/verbs"
    parser = add_command(commands, "complete", complete, summary, example)
    add_filter_arguments(parser, "rows of lemma, form and tags with some forms empty, and ? for an unknown lemma")
    parser.add_argument(
        "--best", metavar="N", type=whole_number, default=0, help="print the N best forms, each with its probability"
    )


def complete(options: Namespace) -> None:
    from fstmorph.pipeline.completion import open_completer
    from fstmorph.readers.rows import read_rows

    model = load(options.model)
    rows = list(read_rows(Path(options.file)))
    lines = [
        f"{lemma}\t{form}\t{row.written}" + f"\t{probability:.4f}" * (options.best > 0) + "\n"
        for row, (lemma, forms) in zip(rows, open_completer(model).answers(rows, options.best > 0), strict=True)
        for form, probability in islice(forms.items(), options.best or 1)
    ]
    write("".join(lines).encode())
