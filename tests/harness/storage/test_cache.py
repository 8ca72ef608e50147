import pytest

from harness.storage.cache import Cache
from harness.storage.gzipped_json import UnreadableFile, read_gzipped_json, write_gzipped_json


def test_a_cache_that_cannot_be_written_only_forgets(tmp_path, monkeypatch):
    Cache("numbers", int).save("key", 7)
    assert Cache("numbers", int).load("key") == 7
    (tmp_path / "file").touch()
    monkeypatch.setenv("HARNESS_HOME", str(tmp_path / "file"))
    cache = Cache("numbers", int)
    cache.save("key", 7)
    cache.prune(0)
    assert cache.load("key") is None


def test_the_size_limit_counts_unpacked_bytes(tmp_path):
    write_gzipped_json(tmp_path / "file", "a" * 998)
    assert read_gzipped_json(tmp_path / "file", str, max_size=1000) == "a" * 998
    with pytest.raises(UnreadableFile, match="limit"):
        read_gzipped_json(tmp_path / "file", str, max_size=999)
