import os
from pathlib import Path

import pytest

from fstmorph.atomic import replacing
from fstmorph.errors import FstmorphError


def test_an_interrupted_write_leaves_the_earlier_file(tmp_path):
    (path := tmp_path / "file").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [found.read_text() for found in tmp_path.iterdir()] == ["earlier"]


def test_links_and_permissions_stay(tmp_path):
    (path := tmp_path / "file").touch(0o600)
    (link := tmp_path / "link").symlink_to(path)
    with replacing(link) as file:
        assert os.fstat(file.fileno()).st_mode & 0o777 == 0o600
        file.write(b"new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_pipe_is_written_to_and_not_replaced():
    reading, writing = os.pipe()
    with replacing(Path(f"/dev/fd/{writing}")) as file:
        file.write(b"through")
    assert os.read(reading, 99) == b"through"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(FstmorphError, match="missing"), replacing(tmp_path / "missing/file"):
        pass
