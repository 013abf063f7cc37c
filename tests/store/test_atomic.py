"""Replacing a file in one step."""

import errno
import os

import pytest

from linkcbr.store.atomic import replace_file


def test_extended_attributes_stay_and_the_time_moves_on(tmp_path):
    path = tmp_path / "page.md"
    path.write_text("old")
    try:
        os.setxattr(path, "user.tag", b"review")
    except (AttributeError, OSError):
        pytest.skip("this file system has no extended attributes")
    os.utime(path, (1000, 1000))
    replace_file(path, b"new")
    assert os.getxattr(path, "user.tag") == b"review"
    assert path.stat().st_mtime > 1000


def test_a_full_disk_leaves_no_empty_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        replace_file(tmp_path / ".gitattributes", b"text")
    assert not list(tmp_path.iterdir())
