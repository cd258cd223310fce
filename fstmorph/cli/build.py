"""`build`: from a language definition or from a user's sources to a build folder."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fstmorph.cli.options import MODEL_HELP, Commands, add_command
from fstmorph.errors import InputError

SOURCES = {
    "tables": "inflection tables: rows of lemma, form and tags, or a spreadsheet with a lemma a row",
    "lemmas": "words whose tables are to be predicted and listed: a lemma a line, with or without its part of speech",
    "words": "a word a line, with or without its count",
    "corpus": "plain text or CoNLL-U",
}
LEARNERS = ("rules", "mrf")


def register(commands: Commands) -> None:
    summary = "Learn an analyser and a generator, and compile them into a folder."
    example = "fstmorph build de\n  fstmorph build --tables verbs.tsv -o build/verbs"
    parser = add_command(commands, "build", build, summary, example)
    parser.add_argument("language", metavar="LANGUAGE", nargs="?", help="a language code, or a language.toml")
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, help="the build folder")
    parser.add_argument("--base", metavar="MODEL", help=f"add the tables to an existing build: {MODEL_HELP}")
    add_source_arguments(parser)


def add_source_arguments(parser: ArgumentParser) -> None:
    sources = parser.add_argument_group(
        "sources", "Each may be repeated. A FILE may be gzipped, and - is standard input."
    )
    for name, meaning in SOURCES.items():
        sources.add_argument(f"--{name}", metavar="FILE", type=Path, action="append", default=[], help=meaning)
    parser.add_argument("--learner", choices=LEARNERS, help="by default, the best for the sources given")


def build(options: Namespace) -> None:
    from fstmorph.compiler.toolchain import require_hfst
    from fstmorph.pipeline.folder import summary

    _check_choices(options)
    require_hfst()
    folder = options.output
    if options.language:
        from fstmorph.pipeline.from_language import build_language

        folder = build_language(options.language, folder)
    elif options.base:
        from fstmorph.pipeline.from_base import extend

        extend(options.base, options.tables, folder)
    else:
        from fstmorph.pipeline.from_tables import build_from_tables
        from fstmorph.pipeline.user_sources import read_sources

        sources = read_sources(options.tables, options.lemmas, options.words, options.corpus, options.learner)
        build_from_tables(sources, folder)
    print(summary(folder))


def _check_choices(options: Namespace) -> None:
    given = [name for name in (*SOURCES, "base", "learner") if getattr(options, name)]
    if options.language:
        if given:
            raise InputError(
                f"A language takes no --{given[0]}. To add words to it: --base {options.language} --tables FILE -o DIR."
            )
        return
    if not SOURCES.keys() & given:
        raise InputError("Give either a language (fstmorph build de) or sources (--tables FILE -o DIR).")
    if not options.output:
        raise InputError("Say where the build goes, with -o DIR.")
    if options.base and (others := [name for name in given if name not in ("base", "tables")]):
        raise InputError(f"--base takes only --tables. Leave out --{others[0]}.")
    if [path for name in SOURCES for path in getattr(options, name)].count(Path("-")) > 1:
        raise InputError("Standard input can be read only once. Give the other sources as files.")
