import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from intentrec.encoder import catalog
from intentrec.storage import cache

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def session_cache(tmp_path_factory):
    """Tests see no model or features of an earlier run. Only converted encoders are shared with the user."""
    catalog.load(catalog.sources("fast"))
    folder = tmp_path_factory.mktemp("cache")
    (folder / "encoders").symlink_to(cache.root() / "encoders", target_is_directory=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INTENTREC_CACHE", str(folder))
        yield folder


@pytest.fixture
def cold_cache(tmp_path, monkeypatch):
    """A cache of the test's own, which it may damage. It holds the `fast` encoder and nothing else."""
    (converted,) = catalog.use_converted(catalog.sources("fast"), lambda found: found.folder)
    folder = tmp_path / "cache"
    shutil.copytree(converted, folder / "encoders" / converted.name)
    monkeypatch.setenv("INTENTREC_CACHE", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "corpora").is_dir():
        pytest.skip("needs the public corpora and sample projects in ../shared")
    return folder
