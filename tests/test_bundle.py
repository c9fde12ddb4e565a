import os
import shutil
import stat
import sys

import pytest

import intentrec
from intentrec import IntentRecError
from intentrec.storage import sealed

TEXTS = ["a table for six", "don't cancel my order", "qzvx"]


@pytest.fixture(scope="module")
def exported(shop, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundles") / "shop"
    shop.export(folder)
    return folder


def test_bundle_answers_as_the_trained_model_does(shop, exported):
    model = intentrec.load(exported)
    assert model.fingerprint == shop.fingerprint
    assert model.parse_batch(TEXTS) == shop.parse_batch(TEXTS)
    assert model.engine().encoder._first is shop.engine().encoder._first
    assert intentrec.load(exported, threshold=0).parse("qzvx").intent is not None
    with pytest.raises(AttributeError):
        model.threshold = 0


def test_bundle_needs_no_cache_or_training_library(exported, python, tmp_path):
    program = """
        import sys
        sys.modules.update(dict.fromkeys(["torch", "transformers", "huggingface_hub", "onnx"]))
        import intentrec
        print(intentrec.load(sys.argv[1]).parse("a table for six").intent)
    """
    assert python(program, exported, INTENTREC_CACHE=str(tmp_path / "none")) == "book_table"
    assert not (tmp_path / "none").exists()


def test_any_damaged_file_is_an_error(exported, tmp_path):
    folder = shutil.copytree(exported, tmp_path / "copy")
    for path in folder.iterdir():
        whole = path.read_bytes()
        middle = len(whole) // 2
        for damaged in (whole[:middle], whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(IntentRecError, match=f"damaged.*{path.name}"):
                intentrec.load(folder)
        path.write_bytes(whole)


def test_export_replaces_only_a_bundle_or_an_empty_folder(shop, declare_shop, tmp_path):
    shop.export(tmp_path)
    size, other = len(list(tmp_path.iterdir())), declare_shop(negation=False, threshold=0.7)
    other.export(tmp_path)
    model = intentrec.load(tmp_path)
    assert (model.fingerprint, model.threshold, len(list(tmp_path.iterdir()))) == (
        other.fingerprint,
        0.7,
        size,
    )

    site = tmp_path / "site"
    site.mkdir()
    (site / "manifest.json").write_text('{"name": "my web app"}')
    for target in (site, site / "manifest.json"):
        with pytest.raises(IntentRecError, match="folder"):
            shop.export(target)
    assert (site / "manifest.json").read_text() == '{"name": "my web app"}'


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_export_honours_the_umask(shop, tmp_path):
    before = os.umask(0o027)
    try:
        shop.export(tmp_path / "bundle")
    finally:
        os.umask(before)
    assert {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "bundle").iterdir()} == {0o640}


def test_other_folders_and_later_formats_are_refused(tmp_path):
    with pytest.raises(IntentRecError, match="not a bundle"):
        intentrec.load(tmp_path)
    sealed.write(tmp_path, {"kind": "intentrec bundle", "format": 99}, {})
    with pytest.raises(IntentRecError, match="Upgrade intentrec"):
        intentrec.load(tmp_path)
