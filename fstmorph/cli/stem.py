"""`stem`: running text with each word replaced by its lemma, or its tokens with their offsets."""

from argparse import Namespace

from fstmorph import load
from fstmorph.cli.files import read_text, write
from fstmorph.cli.options import Commands, add_command, add_filter_arguments

FRAMES = {
    "tsv": (b"", b"\t", b"\t", b"\t", b"\n"),
    "json": (b'{"start": ', b', "end": ', b', "word": "', b'", "lemma": "', b'"}\n'),
}


def register(commands: Commands) -> None:
    summary = "Replace each word of a text by its best lemma."
    parser = add_command(commands, "stem", stem, summary, "echo 'Die Häuser brannten.' | fstmorph stem de")
    add_filter_arguments(parser, "running text")
    parser.add_argument(
        "--format",
        choices=["text", *FRAMES],
        default="text",
        help="tsv and json give a token a line: start and end in characters, word, lemma",
    )


def stem(options: Namespace) -> None:
    stemmer = load(options.model).tools.stemmer
    for text in read_text(options.file):
        if options.format == "text":
            write(stemmer.stem_bytes(text))
        else:
            rows = stemmer.token_rows(text, FRAMES[options.format], options.format == "json")
            write(rows.decode(errors="replace").encode())
