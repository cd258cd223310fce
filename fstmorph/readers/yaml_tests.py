"""Tests of a morphology in GiellaLT's YAML layout, with two lists of our own. A `~` marks what must not be.

Tests:
  Nouns:
    mouse+N+Pl: [mice, ~mouses]
Accept: [cats]
Reject: [mices]
"""

from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize

import yaml

from fstmorph.errors import InputError
from fstmorph.readers.files import FileOrPath, as_file

_GROUP = "a title, and under it lines of `analysis: form`"


class Pair(NamedTuple):
    """An analysis with the forms that it must have, and those that it must not."""

    line: int
    analysis: str
    right: list[str]
    wrong: list[str]


class Word(NamedTuple):
    line: int
    form: str
    accepted: bool


class Suite(NamedTuple):
    name: str
    pairs: list[Pair]
    words: list[Word]


def read_suite(source: FileOrPath) -> Suite:
    """Read as nodes, which keep their lines, any repeated key, and words such as `no` and `null` as text."""
    file = as_file(source)
    suite = Suite(file.name, [], [])
    try:
        root = yaml.compose(file.text(), yaml.BaseLoader)
        for key, value in _items(root, "Tests:, Accept: or Reject:") if root else ():
            if (heading := _text(key).lower()) == "tests":
                sections = [section for _, section in _items(value, _GROUP)]
                suite.pairs.extend(_pair(*item) for group in sections for item in _items(group, _GROUP))
            elif heading in ("accept", "reject"):
                suite.words.extend(Word(_line(node), _text(node), heading == "accept") for node in _listed(value))
            elif heading != "config":
                raise _unexpected(key, "Config, Tests, Accept or Reject")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"{file.name}, line {line}: {error.problem}. Indent with spaces, and put words with punctuation in quotes."
        ) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{file.name} is not YAML: {str(error).splitlines()[0]}.") from None
    if not (suite.pairs or suite.words):
        raise InputError(f"{file.name} has no tests. Under Tests: and a title, write lines such as `cat+N+Pl: cats`.")
    return suite


def _pair(key: yaml.Node, value: yaml.Node) -> Pair:
    """A `~` before the analysis turns all its forms round."""
    analysis, forms = _text(key), [_text(node) for node in _listed(value)]
    right = [form.lstrip("~") for form in forms if form.startswith("~") == analysis.startswith("~")]
    wrong = [form.lstrip("~") for form in forms if form.startswith("~") != analysis.startswith("~")]
    return Pair(_line(key), analysis.lstrip("~"), right, wrong)


def _items(node: yaml.Node, expected: str) -> list[tuple[yaml.Node, yaml.Node]]:
    if node.value and not isinstance(node, yaml.MappingNode):
        raise _unexpected(node, expected)
    return node.value or []


def _listed(node: yaml.Node) -> Iterator[yaml.Node]:
    """One word or several. Nothing at all and a lone `~` are YAML's ways to say none."""
    nodes = node.value if isinstance(node, yaml.SequenceNode) else [node]
    return (word for word in nodes if _text(word) not in ("", "~"))


def _text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _unexpected(node, "a word")
    return normalize("NFC", node.value.strip())


def _line(node: yaml.Node) -> int:
    return node.start_mark.line + 1


def _unexpected(node: yaml.Node, expected: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=f"expected {expected}", problem_mark=node.start_mark)
