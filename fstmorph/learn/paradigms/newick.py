"""The tree in Newick, with a leaf for each pattern."""

from fstmorph.learn.paradigms.classes import Taxonomy
from fstmorph.learn.paradigms.tree import Branch


def to_newick(taxonomy: Taxonomy) -> str:
    """A leaf is labelled `'walk, jump +12'`. The branch at the top of a class is labelled with its name."""
    names = {found.branch: found.name for found in taxonomy.classes}
    written: dict[Branch, str] = {}
    for branch in reversed(list(taxonomy.root.walk())):
        if branch.children:
            children = (f"{written.pop(child)}:{branch.height - child.height:.5f}" for child in branch.children)
            written[branch] = f"({','.join(children)}){_quoted(names[branch]) if branch in names else ''}"
        else:
            written[branch] = _quoted(f"{names[branch]}: {branch.label}" if branch in names else branch.label)
    return written[taxonomy.root] + ";\n"


def _quoted(label: str) -> str:
    return "'" + label.replace("'", "''") + "'"
