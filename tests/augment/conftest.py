import pytest


@pytest.fixture
def no_memo(session_cache, tmp_path, monkeypatch):
    """A cache that has the converted encoders, and nothing that augmentation has worked out."""
    folder = tmp_path / "cache"
    folder.mkdir()
    (folder / "encoders").symlink_to(session_cache / "encoders", target_is_directory=True)
    monkeypatch.setenv("INTENTREC_CACHE", str(folder))
