"""pip is pointed at a folder in place of an index, so nothing here uses the network."""

import os
import zipfile

import pytest

from fstmorph.errors import BuildError, InputError
from fstmorph.language import Source
from fstmorph.pipeline.sources import fetch
from fstmorph.readers.files import file_hash


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    path = tmp_path / "index" / "tiny_words-1.0-py3-none-any.whl"
    path.parent.mkdir()
    with zipfile.ZipFile(path, "w") as files:
        files.writestr("tiny_words-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny-words\nVersion: 1.0\n")
        files.writestr("tiny_words-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(path.parent))
    monkeypatch.setenv("FSTMORPH_CACHE", str(tmp_path / "cache"))
    return path


def source(**where):
    return Source(reader="word_list", licence="CC0", credit="Nobody", **where)


def test_wheel_is_cached_and_a_damaged_copy_is_replaced(wheel, tmp_path):
    content = wheel.read_bytes()
    pinned = source(package="tiny-words", version="1.0", sha256=file_hash(wheel))
    cached = fetch(pinned, tmp_path)
    assert cached.is_relative_to(tmp_path / "cache")
    cached.write_bytes(content[:10])
    assert fetch(pinned, tmp_path).read_bytes() == content
    wheel.unlink()
    assert fetch(pinned, tmp_path).read_bytes() == content


def test_wrong_hash_leaves_nothing_in_the_cache(wheel, tmp_path):
    with pytest.raises(BuildError, match=file_hash(wheel)):
        fetch(source(package="tiny-words", version="1.0", sha256="0" * 64), tmp_path)
    assert list((tmp_path / "cache" / "sources").iterdir()) == []


def test_missing_wheel_says_where_to_put_it(wheel, tmp_path):
    with pytest.raises(BuildError, match=r"Can't fetch tiny-words==2\.0.*copy the wheel to"):
        fetch(source(package="tiny-words", version="2.0", sha256="0" * 64), tmp_path)


def test_local_file(tmp_path):
    with pytest.raises(InputError, match="is missing"):
        fetch(source(path="words.tsv"), tmp_path)
    (tmp_path / "words.tsv").write_text("a\ta\tN\n")
    assert fetch(source(path="words.tsv"), tmp_path) == tmp_path / "words.tsv"
    with pytest.raises(InputError, match="SHA-256"):
        fetch(source(path="words.tsv", sha256="0" * 64), tmp_path)
