"""The calls into the `hfst` library. Run them in a Child: on an error it may abort the process."""

import platform
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from importlib.util import find_spec
from io import StringIO
from pathlib import Path
from typing import Any

from fstmorph.compiler import openfst
from fstmorph.core.fst import Fst
from fstmorph.errors import BuildError, InputError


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


def compile_rules(path: Path) -> Fst:
    """The transducer that an xfst script leaves on top of its stack, with its upper side as input."""
    import hfst

    try:
        script = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8. Save it in that encoding.") from None
    with _scratch_file() as saved, chdir(saved.parent):
        Path("rules.xfst").write_text(f"{script}\nsave stack {saved.name}\n", encoding="utf-8")
        if hfst.compile_xfst_file("rules.xfst", output=StringIO()) or not saved.exists():
            raise InputError(
                f"{path} does not compile to a transducer. Mend what HFST says above, and end with `regex`."
            )
        return openfst.loads(_written_by_hfst(saved))


def compose(first: Fst, second: Fst) -> Fst:
    """HFST gives flag diacritics special treatment here, so they must be under other names."""
    transducer = to_hfst(first)
    transducer.compose(to_hfst(second))
    return from_hfst(transducer)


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
