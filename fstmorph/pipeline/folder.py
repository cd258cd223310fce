"""A build folder: its files, its manifest, and their replacement in one step."""

import gzip
import hashlib
import json
import os
import shutil
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path
from typing import Any

from fstmorph.atomic import sync_folder
from fstmorph.compiler.cascade import CompiledTier, joined_hfstol
from fstmorph.core.formats import (
    ANALYSER_FILE,
    EDITABLE_SUFFIX,
    FORMAT_VERSION,
    GENERATOR_FILE,
    LEXICON_FILE,
    MANIFEST_FILE,
    PENDING_FOLDER,
)
from fstmorph.core.tiers import LISTED
from fstmorph.errors import BuildError, ModelError, too_new
from fstmorph.interrupts import interrupts_deferred
from fstmorph.runtime.replacement import held, move_in, settle

ANALYSER_FOMA, LEXICON_FOMA = "analyser.foma", "lexicon.foma"
STAGING = ".fstmorph-staging"
VERSION_KEY = "fstmorph_format"


@dataclass
class Build:
    """`sources` and `settings` go into the manifest. `notes` are further files, by name."""

    analyser: list[CompiledTier]
    generator: list[CompiledTier]
    sources: list[dict[str, Any]]
    settings: dict[str, Any]
    notes: dict[str, bytes] = field(default_factory=dict)


def check_destination(folder: Path) -> None:
    """Fail before the work, and not after it, if the folder can't take a build."""
    if folder.is_file():
        raise BuildError(f"{folder} is a file, and a build is a folder. Choose another name with -o.")
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise BuildError(f"{folder} can't be written to. Choose another folder with -o.")
    settle(folder)
    _refuse_strangers(folder, [MANIFEST_FILE, ANALYSER_FILE, GENERATOR_FILE, LEXICON_FILE, ANALYSER_FOMA, LEXICON_FOMA])


def write_build(folder: Path, build: Build, extends: dict[str, Any] | None = None) -> None:
    """The folder has the whole of the new build or of the old one, whenever this is stopped. Its other files stay.

    A build that adds to the folder's own gives the manifest that it `extends`, which must still be the folder's.
    """
    lexicon = [tier for tier in build.analyser if tier.name == LISTED.name]
    files = {
        ANALYSER_FILE: joined_hfstol([tier.hfstol for tier in build.analyser]),
        ANALYSER_FOMA: _joined_foma(build.analyser),
        **({GENERATOR_FILE: joined_hfstol([tier.hfstol for tier in build.generator])} if build.generator else {}),
        LEXICON_FILE: joined_hfstol([tier.hfstol for tier in lexicon]),
        LEXICON_FOMA: _joined_foma(lexicon),
        **build.notes,
    }
    manifest = {
        VERSION_KEY: FORMAT_VERSION,
        "sources": build.sources,
        "settings": build.settings,
        "analyser": [_described(tier) for tier in build.analyser],
        "generator": [_described(tier) for tier in build.generator],
        "files": {name: {"bytes": len(data), "sha256": _hash(data)} for name, data in files.items()},
    }
    files[MANIFEST_FILE] = (json.dumps(manifest, indent=2, ensure_ascii=False) + "\n").encode()

    folder.mkdir(parents=True, exist_ok=True)
    with held(folder):
        if extends and extends != read_manifest(folder):
            raise BuildError(f"Another build has replaced {folder} meanwhile. Run this one again, to add to that.")
        _refuse_strangers(folder, list(files))
        _make_pending(folder, files)
        with interrupts_deferred():
            sync_folder(folder)
            move_in(folder)


def read_build(folder: Path) -> Build:
    manifest, files = read_files(folder)
    try:
        analyser = _tiers(manifest["analyser"], files.pop(ANALYSER_FILE), gzip.decompress(files.pop(ANALYSER_FOMA)))
        generator = _tiers(manifest["generator"], files.pop(GENERATOR_FILE, b""), b"")
        del files[LEXICON_FILE], files[LEXICON_FOMA], files[MANIFEST_FILE]
        return Build(analyser, generator, manifest["sources"], manifest["settings"], files)
    except (KeyError, TypeError):
        raise _mismatch(folder) from None


def read_files(folder: Path) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The manifest, and the bytes of it and of the files that it lists, checked against it."""
    with held(folder):
        manifest = read_manifest(folder)
        try:
            hashes = {Path(name).name: entry["sha256"] for name, entry in manifest["files"].items()}
            files = {name: (folder / name).read_bytes() for name in (MANIFEST_FILE, *hashes)}
        except (OSError, KeyError, TypeError, AttributeError):
            raise _mismatch(folder) from None
    if any(_hash(files[name]) != sha256 for name, sha256 in hashes.items() if not name.endswith(EDITABLE_SUFFIX)):
        raise _mismatch(folder)
    return manifest, files


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST_FILE).read_bytes())
        version = int(manifest[VERSION_KEY])
    except (OSError, ValueError, KeyError, TypeError):
        raise ModelError(f"{folder} has no {MANIFEST_FILE} from `fstmorph build`. Give a whole build folder.") from None
    if version > FORMAT_VERSION:
        raise ModelError(too_new(folder, version, FORMAT_VERSION))
    return manifest


def summary(folder: Path) -> str:
    manifest = read_manifest(folder)
    lines = [f"Built {folder}"]
    for role in filter(manifest.get, ("analyser", "generator")):
        lines.append(f"  {role}: " + ", ".join(f"{tier['name']} ({tier['arcs']:,} arcs)" for tier in manifest[role]))
    lines += [f"  {name:20} {ceil(entry['bytes'] / 1e3):7,} kB" for name, entry in manifest["files"].items()]
    return "\n".join(lines)


def _make_pending(folder: Path, files: dict[str, bytes]) -> None:
    staging = folder / STAGING
    # A builder that was killed may have left one.
    shutil.rmtree(staging, ignore_errors=True)
    try:
        staging.mkdir()
        for name, data in files.items():
            _write_durably(staging / name, data)
        sync_folder(staging)
        staging.rename(folder / PENDING_FOLDER)
    except OSError as error:
        raise BuildError(f"Can't write to {folder}: {error.strerror}. Any earlier build is unchanged.") from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _mismatch(folder: Path) -> ModelError:
    return ModelError(f"The files in {folder} do not match its {MANIFEST_FILE}. Build it again.")


def _joined_foma(tiers: list[CompiledTier]) -> bytes:
    # One gzip member, since foma takes the size of the last for that of the whole.
    return gzip.compress(b"".join(tier.foma for tier in tiers), compresslevel=1, mtime=0)


def _described(tier: CompiledTier) -> dict[str, Any]:
    sizes = {"hfstol_bytes": len(tier.hfstol), "foma_bytes": len(tier.foma)}
    return {"name": tier.name, "states": tier.states, "arcs": tier.arcs, **sizes}


def _tiers(entries: list[dict[str, Any]], hfstol: bytes, foma: bytes) -> list[CompiledTier]:
    tiers = []
    for entry in entries:
        hfstol_end, foma_end = entry["hfstol_bytes"], entry["foma_bytes"]
        tiers.append(CompiledTier(entry["name"], hfstol[:hfstol_end], foma[:foma_end], entry["states"], entry["arcs"]))
        hfstol, foma = hfstol[hfstol_end:], foma[foma_end:]
    return tiers


def _refuse_strangers(folder: Path, names: list[str]) -> None:
    """No file of these names may be someone else's."""
    try:
        ours = {MANIFEST_FILE, *read_manifest(folder).get("files", ())}
    except ModelError:
        ours = set()
    for name in names:
        if name not in ours and (folder / name).exists():
            raise BuildError(f"{folder / name} is not from an earlier build. Move it away, or choose another folder.")


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _write_durably(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
