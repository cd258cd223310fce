"""What the commands' parsers have in common."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Run = Callable[[argparse.Namespace], None]

MODEL_HELP = "a language code, a build folder or an .hfstol file"
# With no width, argparse would import shutil and its archivers on every run.
HELP_FORMATTER = partial(argparse.RawDescriptionHelpFormatter, width=100)


def add_command(
    commands: Commands, name: str, run: Run, summary: str, example: str, aliases: Sequence[str] = ()
) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        name,
        aliases=aliases,
        help=summary,
        description=summary,
        epilog=f"example:\n  {example}",
        formatter_class=HELP_FORMATTER,
    )
    parser.set_defaults(run=run, is_filter=False, parser=parser)
    return parser


def add_filter_arguments(parser: argparse.ArgumentParser, reads: str, models: Sequence[str] = ("model",)) -> None:
    """MODEL [FILE], for a command that reads a stream and prints as it goes."""
    for model in models:
        parser.add_argument(model, metavar=model.upper(), help=MODEL_HELP)
    parser.add_argument("file", metavar="FILE", nargs="?", default="-", help=f"{reads}; standard input by default")
    parser.set_defaults(is_filter=True)
