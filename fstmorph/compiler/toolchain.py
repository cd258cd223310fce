"""The calls into the `hfst` library. Run them in a Child: on an error it may abort the process."""

import os
import platform
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from importlib.util import find_spec
from io import StringIO
from operator import itemgetter
from pathlib import Path
from typing import Any
from unicodedata import is_normalized, normalize

import numpy as np

from fstmorph.compiler import openfst
from fstmorph.core.fst import ARC, Fst, FstBuilder
from fstmorph.core.symbols import EPSILON
from fstmorph.errors import BuildError, InputError
from fstmorph.readers.files import InputFile
from fstmorph.readers.scripts import opened_script

_LAST_QUIT = re.compile(r"^\s*(?:quit|exit|bye)\b;?(?:\s|[!#].*)*+\Z", re.MULTILINE)
_PROGRESS = re.compile(r"\s*|(?:Re)?[Dd]efined .*|\? bytes\..*")


def require_hfst() -> None:
    if find_spec("hfst") is None:
        raise BuildError(
            f"Building needs the hfst package, which is missing for Python {platform.python_version()} on "
            f"{platform.machine()}. It exists for CPython 3.11 and 3.12 on x86 Linux and macOS: build there "
            "(make analyser PYTHON=python3.12). The finished build runs on any Python."
        )


def to_hfst(fst: Fst) -> Any:
    import hfst

    with _scratch_file() as path:
        path.write_bytes(openfst.dumps(fst))
        stream = hfst.HfstInputStream(str(path))
        transducer = stream.read()
        stream.close()
    return transducer


def from_hfst(transducer: Any) -> Fst:
    return openfst.loads(_serialised(transducer))


def compile_rules(path: Path, as_written: bool = False) -> Fst:
    """The transducer that an xfst script leaves on top of its stack, with its upper side as input.

    The script runs in its own folder, where `read lexc` then finds its files. Words are in NFC, so a script that
    has only decomposed letters is composed, unless it is taken `as_written`.
    """
    import hfst

    log = StringIO()
    with opened_script(path) as text, _scratch_file() as saved, saved.open("wb") as stack, chdir(path.parent):
        script = _LAST_QUIT.sub("", text)
        if is_normalized("NFD", script) and not as_written:
            script = normalize("NFC", script)
        copy = saved.with_name("rules.xfst")
        # xfst takes no file name with a space in it, which the scratch folder's may have.
        copy.write_text(f"{script}\nsave stack /dev/fd/{stack.fileno()}\n", encoding="utf-8")
        with _without_standard_output():
            failed = hfst.compile_xfst_file(str(copy), output=log, error=log, verbosity=1)
        size = len(_written_by_hfst(saved))
        if failed or not size:
            raise InputError(f"{path} does not compile. Mend it, and end with `regex`. HFST says: {_reason(log)}")
        _refuse_undefined_lexicons(str(path), log)
        os.truncate(saved, size)
        return from_hfst(list(hfst.HfstInputStream(str(saved)))[-1])


def compile_lexc(paths: Sequence[Path]) -> Fst:
    """The files are read as one, as `hfst-lexc` reads them. The upper side is the input."""
    import hfst

    texts = [InputFile(path).text() + "\n" for path in paths]
    log = StringIO()
    with _scratch_file() as joined:
        joined.write_text("".join(texts), encoding="utf-8")
        transducer = hfst.compile_lexc_file(str(joined), verbosity=1, output=log)
    names = ", ".join(map(str, paths))
    if transducer is not None:
        _refuse_undefined_lexicons(names, log)
        return from_hfst(transducer)
    if fault := re.search(rf"{re.escape(str(joined))}:(\d+)\S* (.*)", log.getvalue()):
        line = int(fault[1])
        for path, text in zip(paths, texts, strict=True):
            if line <= text.count("\n"):
                raise InputError(f"{path}, line {line}: {fault[2]} Mend that entry, or the one before it.")
            line -= text.count("\n")
    raise InputError(f"{names} does not compile. HFST says: {_reason(log)}")


def read_compiled(data: bytes, name: str) -> list[Fst]:
    """The transducers of an HFST or foma file, unzipped. HFST can't be trusted to convert optimized lookup."""
    import hfst

    with _scratch_file() as path:
        path.write_bytes(data)
        try:
            transducers = list(hfst.HfstInputStream(str(path)))
            for transducer in transducers:
                transducer.convert(hfst.ImplementationType.TROPICAL_OPENFST_TYPE)
        except hfst.exceptions.HfstException:
            raise InputError(f"{name} is damaged, or of a type that needs `hfst-fst2fst -t` first.") from None
    return list(map(from_hfst, transducers))


def unite(first: Fst, second: Fst) -> Fst:
    """Unlike `Fst.union`, this leaves each IDENTITY matching what it did."""
    transducer = to_hfst(first)
    transducer.disjunct(to_hfst(second))
    return from_hfst(transducer)


def compose(first: Fst, second: Fst) -> Fst:
    """HFST gives flag diacritics special treatment here, so they must be under other names."""
    transducer = to_hfst(first)
    transducer.compose(to_hfst(second))
    return from_hfst(transducer)


def minimised(fst: Fst) -> Fst:
    """Deterministic and minimal, with input, output and weight as one label. On weights as such, HFST may hang."""
    ending = np.zeros(np.isfinite(fst.finals).sum(), ARC)
    ending["source"], ending["target"] = np.flatnonzero(np.isfinite(fst.finals)), fst.state_count
    ending["input"], ending["weight"] = -1, fst.finals[ending["source"]]
    arcs = np.concatenate([fst.arcs, ending])
    fields = ["input", "output", "weight"]
    labels, numbers = np.unique(arcs[fields], return_inverse=True)
    arcs["input"] = arcs["output"] = numbers + 1
    arcs["weight"] = 0
    only_last = np.append(np.full(fst.state_count, np.inf), 0).astype(np.float32)
    acceptor = to_hfst(Fst((EPSILON, *map(str, range(len(labels)))), arcs, only_last))
    acceptor.minimize()
    minimal = from_hfst(acceptor)
    arcs = minimal.arcs
    arcs[fields] = labels[np.array([int(name) if name.isdigit() else 0 for name in minimal.symbols])[arcs["input"]]]
    ends = arcs["input"] < 0
    finals = np.full(minimal.state_count, np.inf, np.float32)
    np.minimum.at(finals, arcs["source"][ends], arcs["weight"][ends])
    return Fst(fst.symbols, arcs[~ends], finals)


def best_outputs(fst: Fst, words: Sequence[str]) -> list[str]:
    """What the transducer writes for each word, or the word itself if it writes nothing."""
    import hfst

    # This lookup gives no letter for an identity arc, so composition spells those out.
    letters = FstBuilder()
    letters.set_final(0)
    for letter in sorted(set("".join(words))):
        letters.add_arc(0, 0, letter, letter)
    transducer = to_hfst(compose(letters.build(), fst))
    transducer.convert(hfst.ImplementationType.HFST_OLW_TYPE)
    answers = (min(transducer.lookup(word), key=itemgetter(1), default=[word]) for word in words)
    return [answer[0].replace(EPSILON, "") for answer in answers]


def optimized_lookup(fst: Fst, properties: Mapping[str, str]) -> bytes:
    """The transducer in the .hfstol format. Its states keep their order."""
    import hfst

    transducer = to_hfst(fst)
    transducer.convert(hfst.ImplementationType.HFST_OLW_TYPE)
    for name, value in properties.items():
        transducer.set_property(name, value)
    return _serialised(transducer)


def foma(fst: Fst, name: str) -> bytes:
    """The transducer in foma's text format, which has no weights. Several can be joined end to end."""
    import hfst

    # flookup reads the lower side.
    transducer = to_hfst(fst.inverted())
    transducer.convert(hfst.ImplementationType.FOMA_TYPE)
    text = _serialised(transducer, hfst_header=False)
    # foma names a net at random, in the last field of its properties.
    return re.sub(rb"(##props##\n(?:\S+ ){12})[^\n]*", rb"\g<1>" + name.encode(), text, count=1)


def _refuse_undefined_lexicons(name: str, log: StringIO) -> None:
    """HFST drops the entries that lead to one, and says so only when verbose."""
    if missing := re.findall(r"Sublexicon is mentioned but not defined\. \((.*)\)", log.getvalue()):
        raise InputError(
            f"{name}: entries continue to LEXICON {', '.join(missing)}, which is not defined, so their words would "
            "be lost. Define it, or correct the name."
        )


def _reason(log: StringIO) -> str:
    """The end of HFST's messages, on one line and without its reports of progress."""
    lines = [line.strip("* ") for line in log.getvalue().splitlines() if not _PROGRESS.fullmatch(line)]
    return " ".join(line[:200] for line in lines[-3:]) or "nothing."


@contextmanager
def _without_standard_output() -> Iterator[None]:
    """A verbose xfst compiler prints its settings there."""
    kept = os.dup(1)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def _serialised(transducer: Any, hfst_header: bool = True) -> bytes:
    import hfst

    with _scratch_file() as path:
        stream = hfst.HfstOutputStream(filename=str(path), type=transducer.get_type(), hfst_format=hfst_header)
        stream.write(transducer)
        stream.close()
        return _written_by_hfst(path)


def _written_by_hfst(path: Path) -> bytes:
    data = path.read_bytes()
    # HFST says nothing when the disk is full, but a further write does.
    with path.open("ab") as file:
        file.write(bytes(1 << 16))
    return data


@contextmanager
def _scratch_file() -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder, "transducer")
    except OSError as error:
        raise BuildError(
            f"Can't write to {tempfile.gettempdir()}: {error.strerror}. Set TMPDIR to another folder. "
            "Any earlier build is unchanged."
        ) from None
