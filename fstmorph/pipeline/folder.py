"""A build folder: its files, its manifest, and their replacement in one step."""

import fcntl
import gzip
import hashlib
import json
import os
import shutil
import sys
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from fstmorph.atomic import locked
from fstmorph.compiler.cascade import CompiledTier, joined_hfstol
from fstmorph.core.formats import ANALYSER_FILE, FORMAT_VERSION, GENERATOR_FILE, LEXICON_FILE, MANIFEST_FILE
from fstmorph.core.tiers import LISTED
from fstmorph.errors import BuildError, ModelError
from fstmorph.interrupts import interrupts_deferred
from fstmorph.runtime.snapshot import REPLACING_FILE

ANALYSER_FOMA, LEXICON_FOMA = "analyser.foma", "lexicon.foma"
EDITABLE = ".tsv"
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
    _refuse_strangers(folder, [MANIFEST_FILE, ANALYSER_FILE, GENERATOR_FILE, LEXICON_FILE, ANALYSER_FOMA, LEXICON_FOMA])


def write_build(folder: Path, build: Build, extends: dict[str, Any] | None = None) -> None:
    """Write all files aside, and only then rename them over the old ones. Other files in the folder stay.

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
    with locked(folder, fcntl.LOCK_EX):
        if extends and extends != read_manifest(folder):
            raise BuildError(f"Another build has replaced {folder} meanwhile. Run this one again, to add to that.")
        earlier = _refuse_strangers(folder, list(files))
        staging = folder / STAGING
        staging.mkdir(exist_ok=True)
        try:
            for name, data in files.items():
                _write_durably(staging / name, data)
            with interrupts_deferred():
                _set_edited_tables_aside(folder, earlier)
                _move_in(staging, folder, list(files), {Path(name).name for name in earlier.keys() - files.keys()})
        except OSError as error:
            raise BuildError(f"Can't write to {folder}: {error.strerror}. Any earlier build is unchanged.") from None
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def read_build(folder: Path) -> Build:
    """The build in the folder, checked against its manifest."""
    with locked(folder, fcntl.LOCK_SH):
        manifest = read_manifest(folder)
        try:
            files = {name: (folder / Path(name).name).read_bytes() for name in manifest["files"]}
            compiled = [name for name in files if not name.endswith(EDITABLE)]
            if any(_hash(files[name]) != manifest["files"][name]["sha256"] for name in compiled):
                raise ValueError("a file has changed")
            analyser = _tiers(manifest["analyser"], files.pop(ANALYSER_FILE), gzip.decompress(files.pop(ANALYSER_FOMA)))
            generator = _tiers(manifest["generator"], files.pop(GENERATOR_FILE, b""), b"")
            del files[LEXICON_FILE], files[LEXICON_FOMA]
            return Build(analyser, generator, manifest["sources"], manifest["settings"], files)
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            raise ModelError(f"The files in {folder} do not match its {MANIFEST_FILE}. Build it again.") from None


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST_FILE).read_bytes())
        version = int(manifest[VERSION_KEY])
    except (OSError, ValueError, KeyError, TypeError):
        raise ModelError(f"{folder} has no {MANIFEST_FILE} from `fstmorph build`. Give a whole build folder.") from None
    if version > FORMAT_VERSION:
        raise ModelError(f"{folder} has format {version}, and this fstmorph reads up to {FORMAT_VERSION}. Upgrade it.")
    return manifest


def summary(folder: Path) -> str:
    manifest = read_manifest(folder)
    lines = [f"Built {folder}"]
    for role in filter(manifest.get, ("analyser", "generator")):
        lines.append(f"  {role}: " + ", ".join(f"{tier['name']} ({tier['arcs']:,} arcs)" for tier in manifest[role]))
    lines += [f"  {name:18} {entry['bytes'] / 1e6:6.1f} MB" for name, entry in manifest["files"].items()]
    return "\n".join(lines)


def _move_in(staging: Path, folder: Path, names: list[str], obsolete: set[str]) -> None:
    """The manifest is the last of the names. Should this be killed, the mark keeps lookup from the mixed files."""
    with ExitStack() as held:
        # Freeing a large file takes far longer than a rename, and waits while the file is open.
        for path in filter(Path.is_file, (folder / name for name in (*names, *obsolete))):
            held.enter_context(path.open("rb"))
        (folder / REPLACING_FILE).touch()
        for name in obsolete:
            (folder / name).unlink(missing_ok=True)
        # The manifest first: it is what marks the others as ours to replace.
        for name in reversed(names):
            (staging / name).replace(folder / name)
        (folder / REPLACING_FILE).unlink()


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


def _refuse_strangers(folder: Path, names: list[str]) -> dict[str, Any]:
    """Check that no file of these names is someone else's, and return the manifest's entries for our own."""
    try:
        ours = {MANIFEST_FILE: {}, **read_manifest(folder).get("files", {})}
    except ModelError:
        ours = {}
    for name in names:
        if name not in ours and (folder / name).exists():
            raise BuildError(f"{folder / name} is not from an earlier build. Move it away, or choose another folder.")
    return ours


def _set_edited_tables_aside(folder: Path, earlier: dict[str, Any]) -> None:
    """Discovered tables are there to be corrected, and corrections must outlive the next build."""
    for path in list(folder.glob(f"*{EDITABLE}")):
        if path.name in earlier and _hash(path.read_bytes()) != earlier[path.name].get("sha256"):
            names = (path.with_suffix(f".edited-{number}{EDITABLE}") for number in count(1))
            kept = path.rename(next(name for name in names if not name.exists()))
            print(f"Your edits to {path.name} are kept as {kept}.", file=sys.stderr)


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _write_durably(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
