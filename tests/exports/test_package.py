import hashlib
import json
import shutil
import sys
import zipfile
from importlib.metadata import Distribution

import pytest
from support import ENV, fstmorph, output, refusal

from fstmorph import InputError, ModelError
from fstmorph.exports.wheel import write_wheel

# A module that is None can't be imported.
USE = """import sys
sys.modules.update(hfst=None, numpy=None, scipy=None)
import fstmorph
model = fstmorph.load("en-mini")
print(model.stem_text("Cats tried mice."), model.generate("city", "N;Pl"), model.path)
"""


@pytest.fixture
def build(english, tmp_path):
    return shutil.copytree(english, tmp_path / "en-mini")


def test_an_installed_wheel_is_found_by_its_name(build, tmp_path):
    (build / "private.txt").write_text("not for others")
    (licence := tmp_path / "MY LICENCE").write_text("Use it well.")
    wheel = fstmorph("package", build, "--licence", licence, "--version", "2.1", "-o", tmp_path / "dist").strip()
    site = tmp_path / "site"
    output(sys.executable, "-m", "pip", "install", "--no-index", "--no-compile", "--target", site, wheel)
    shutil.rmtree(build)

    env = {**ENV, "PYTHONPATH": str(site), "FSTMORPH_HOME": str(tmp_path / "home")}
    installed = site / "fstmorph_builds/en-mini"
    assert output(sys.executable, "-c", USE, env=env).endswith(f"try mouse. ['cities'] {installed}\n")
    assert not (installed / "private.txt").exists()
    package = next(iter(Distribution.discover(path=[str(site)])))
    assert (package.name, package.version, package.requires) == ("fstmorph-analyser-en-mini", "2.1", None)
    credits, own = (package.read_text(f"licenses/{name}") for name in package.metadata.get_all("License-File"))
    assert "english.xfst" in credits
    assert own == "Use it well."

    own_build = shutil.copytree(installed, tmp_path / "home/en-mini")
    assert output(sys.executable, "-c", USE, env=env).endswith(f"{own_build}\n")


def test_a_pinned_source_brings_its_credit_and_its_licence_text(build, tmp_path, monkeypatch):
    with zipfile.ZipFile(source := tmp_path / "source.whl", "w") as archive:
        archive.writestr("words/data/LICENSE.txt", "Keep this notice.")
        archive.writestr("words/data/words.txt", "cat")
    digest = hashlib.sha256(source.read_bytes()).hexdigest()
    (tmp_path / "sources").mkdir()
    source.rename(tmp_path / f"sources/words-1.0-{digest[:12]}.whl")
    monkeypatch.setenv("FSTMORPH_CACHE", str(tmp_path))
    before = write_wheel(build, tmp_path, None, None, [])
    manifest = json.loads((build / "manifest.json").read_bytes())
    manifest["sources"] += [{"name": "words", "version": "1.0", "sha256": digest, "licence": "MIT", "credit": "By Jo"}]
    (build / "manifest.json").write_text(json.dumps(manifest))

    wheel = write_wheel(build, tmp_path, None, None, [])
    assert wheel != before
    assert wheel.read_bytes() == write_wheel(build, tmp_path / "again", None, None, []).read_bytes()
    with zipfile.ZipFile(wheel) as archive:
        texts = {name.rpartition("/")[2]: archive.read(name) for name in archive.namelist()}
    assert texts["words-data-LICENSE.txt"] == b"Keep this notice."
    assert b"words 1.0: By Jo. Licence: MIT." in texts["CREDITS.md"]
    assert b"\nLicense: MIT\n" in texts["METADATA"]


def test_refusals(build, tmp_path):
    assert "no folder" in refusal("package", build / "analyser.hfstol")
    with pytest.raises(InputError, match="--name"):
        write_wheel(build, tmp_path, "../up", None, [])
    with pytest.raises(InputError, match="no version"):
        write_wheel(build, tmp_path, None, "1-0", [])
    (build / "analyser.hfstol").write_bytes(b"HFST")
    with pytest.raises(ModelError, match="do not match"):
        write_wheel(build, tmp_path, None, None, [])
    assert not list(tmp_path.glob("*.whl"))
