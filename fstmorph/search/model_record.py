"""What an index records of its model, so that it never mixes the answers of two."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress

from fstmorph.core.formats import ANALYSER_FILE, MANIFEST_FILE, PHONETISER_FILE, SEGMENTER_FILE
from fstmorph.errors import ModelError
from fstmorph.runtime.analyser import Analyser

PATH, MANIFEST = "model", "manifest"
_FILES = {"analyser": ANALYSER_FILE, "segmenter": SEGMENTER_FILE, "phonetiser": PHONETISER_FILE}


def model_record(model: Analyser) -> dict[str, str]:
    """Its place, and the hash of each file that the index depends on, which is empty if there is no such file."""
    place = str(model.path).encode(errors="backslashreplace").decode()
    return {PATH: place, MANIFEST: _manifest_hash(model)} | {role: _hash(model, name) for role, name in _FILES.items()}


def is_same_model(one: Mapping[str, str], other: Mapping[str, str]) -> bool:
    return all(one.get(role) == other.get(role) for role in (MANIFEST, *_FILES))


def indexed_model(record: Mapping[str, str], word: str) -> Analyser:
    """The model, to pronounce a word that the corpus lacks."""
    with suppress(ModelError, OSError):
        model = Analyser(record[PATH])
        manifest = _manifest_hash(model)
        if manifest == record[MANIFEST] and (manifest or _hash(model, PHONETISER_FILE) == record["phonetiser"]):
            return model
    raise ModelError(
        f"'{word}' is not in the corpus, and the model that would pronounce it, {record[PATH]}, has changed or moved. "
        "Run `fstmorph index` with the model again."
    )


def _manifest_hash(model: Analyser) -> str:
    """The manifest has the settings, and the hashes of the build's other files."""
    manifest = model.tools.files.get(MANIFEST_FILE)
    return "" if manifest is None else hashlib.sha256(manifest).hexdigest()


def _hash(model: Analyser, name: str) -> str:
    """Of the bytes that are mapped, since the file may have been replaced."""
    cascade = model.tools.cascade(name)
    return hashlib.sha256(cascade[0].layout.data).hexdigest() if cascade else ""
