"""`build`: from a language definition or from a user's sources to a build folder."""

from argparse import Namespace
from pathlib import Path

from fstmorph.cli.options import Commands, add_command
from fstmorph.errors import InputError


def register(commands: Commands) -> None:
    summary = "Learn an analyser and a generator, and compile them into a folder."
    example = "fstmorph build de\n  fstmorph build --tables verbs.tsv -o build/verbs"
    parser = add_command(commands, "build", build, summary, example)
    parser.add_argument("language", metavar="LANGUAGE", nargs="?", help="a language code, or a language.toml")
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, help="the build folder")
    parser.add_argument("--tables", metavar="FILE", type=Path, action="append", default=[], help="inflection tables")


def build(options: Namespace) -> None:
    from fstmorph.compiler.toolchain import require_hfst
    from fstmorph.pipeline.folder import summary

    require_hfst()
    if bool(options.language) == bool(options.tables):
        raise InputError("Give either a language (fstmorph build de) or sources (--tables FILE -o DIR).")
    if options.language:
        from fstmorph.pipeline.from_language import build_language

        folder = build_language(options.language, options.output)
    elif options.output:
        from fstmorph.pipeline.from_tables import build_from_tables

        folder = options.output
        build_from_tables(options.tables, folder)
    else:
        raise InputError("Say where the build goes, with -o DIR.")
    print(summary(folder))
