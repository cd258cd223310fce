"""Tells CoNLL-U from running text, for the readers and the filters alike."""

import re


def starts_as_conllu(text: str) -> bool:
    """By its usual comments, or by a first row with a number and several tabs, though it may lack a column."""
    row = r"(?:#.*\n|\s*\n)*+(?:\d[\d.-]*(?:\t[^\t\n]*){5})"
    return text.lstrip().startswith(("# sent_id", "# newdoc", "# text =")) or (
        "\t" in text and bool(re.match(row, text))
    )
