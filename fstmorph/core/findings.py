"""What a build learned from raw text, kept as JSON for people to look at. Patterns are spelled out: `ge-…-t`."""

from pathlib import Path

import msgspec

from fstmorph.errors import ModelError, too_new

FINDINGS_FILE = "signatures.json"
FINDINGS_VERSION = 1


class ListedSignature(msgspec.Struct):
    """`stems` has the count of each one's words in the text, the commonest first."""

    patterns: list[str]
    stems: dict[str, int]


class Node(msgspec.Struct):
    """A word of the manifold. Its `neighbours` are places in the list of nodes."""

    word: str
    word_class: int
    neighbours: list[int]


class Collected(msgspec.Struct):
    """A declared paradigm. Each of its `lemmas` has those of its forms that the text has."""

    name: str
    lemmas: dict[str, list[str]]


class Findings(msgspec.Struct):
    """A category has a row for each of its signatures, with "" for a missing pattern."""

    sides: list[str]
    signatures: list[ListedSignature]
    categories: list[list[list[str]]]
    manifold: list[Node]
    paradigms: list[Collected]
    version: int = FINDINGS_VERSION

    def classes(self) -> list[list[str]]:
        """The words of the manifold by class, the commonest first."""
        classes: dict[int, list[str]] = {}
        for node in self.manifold:
            classes.setdefault(node.word_class, []).append(node.word)
        return list(classes.values())


class _Versioned(msgspec.Struct):
    version: int


def write_findings(findings: Findings) -> bytes:
    return msgspec.json.encode(findings)


def read_findings(model: Path) -> Findings | None:
    """Those of a build folder or of a file in one. None if it was not learned from raw text."""
    path = (model if model.is_dir() else model.parent) / FINDINGS_FILE
    if not path.is_file():
        return None
    data = path.read_bytes()
    try:
        if (version := msgspec.json.decode(data, type=_Versioned).version) > FINDINGS_VERSION:
            raise ModelError(too_new(path, version, FINDINGS_VERSION))
        findings = msgspec.json.decode(data, type=Findings)
        if any(not 0 <= place < len(findings.manifold) for node in findings.manifold for place in node.neighbours):
            raise ValueError("no such node")
    except ValueError:
        raise ModelError(f"{path} is damaged. Build it again.") from None
    return findings
