"""What an index records of its model, so that it never mixes the answers of two."""

import hashlib
from collections.abc import Mapping

from fstmorph.core.formats import ANALYSER_FILE, MANIFEST_FILE, PHONETISER_FILE, SEGMENTER_FILE
from fstmorph.errors import ModelError
from fstmorph.runtime.analyser import Analyser

PATH = "model"
_FILES = {"analyser": ANALYSER_FILE, "segmenter": SEGMENTER_FILE, "phonetiser": PHONETISER_FILE}


def model_record(model: Analyser) -> dict[str, str]:
    """Its place, and the hash of each file that the index depends on, which is empty if there is no such file."""
    place = str(model.path).encode(errors="backslashreplace").decode()
    # The manifest has the settings by which words are cut into morphs.
    manifest = model.path / MANIFEST_FILE
    described = hashlib.sha256(manifest.read_bytes()).hexdigest() if manifest.is_file() else ""
    return {PATH: place, "manifest": described} | {role: _hash(model, name) for role, name in _FILES.items()}


def is_same_model(one: Mapping[str, str], other: Mapping[str, str]) -> bool:
    return all(one.get(role) == other.get(role) for role in ("manifest", *_FILES))


def indexed_phonetiser(record: Mapping[str, str], word: str) -> Analyser:
    """The model, to pronounce a word that the corpus lacks."""
    try:
        if _hash(model := Analyser(record[PATH]), PHONETISER_FILE) == record["phonetiser"]:
            return model
    except (ModelError, OSError):
        pass
    raise ModelError(
        f"'{word}' is not in the corpus, and the model that would pronounce it, {record[PATH]}, has changed or moved. "
        "Run `fstmorph index` with the model again."
    )


def _hash(model: Analyser, name: str) -> str:
    """Of the bytes that are mapped, since the file may have been replaced."""
    cascade = model.tools.cascade(name)
    return hashlib.sha256(cascade[0].layout.data).hexdigest() if cascade else ""
