import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from intentrec import IntentRecError
from intentrec.bench import corpora
from intentrec.bench.public import PUBLIC

CHATBOT = "sebischair/NLU-Evaluation-Corpora/9bac08b980f0f570c4166e2d7243c2971df50d8f/ChatbotCorpus.json"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("INTENTREC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_corpus_reads_like_its_converted_copy(shared, name):
    (ours,), (theirs,) = (
        corpora.load(name, str(shared / "upstream")),
        corpora.load(str(shared / "corpora" / name)),
    )
    assert "Licence:" in ours.credit
    for split in ours.splits:
        first, second = ([(r.text, r.intent, set(r.spans)) for r in c.rows([split])] for c in (ours, theirs))
        assert first == second


def test_a_download_is_announced_kept_and_repaired(shared, cache, capsys):
    handler = partial(SimpleHTTPRequestHandler, directory=shared / "upstream")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        (corpus,) = corpora.load("braun-chatbot", f"http://127.0.0.1:{server.server_port}/")
        try:
            assert len(corpus.rows(["train", "test"])) == 206
            assert capsys.readouterr().err.count("Downloading") == 1
            (cache / "corpora" / CHATBOT).write_text("damaged")
            assert len(corpus.rows(["train"])) == 100
        finally:
            server.shutdown()
    assert len(corpus.rows(["test"])) == 106


def test_a_missing_or_altered_file_is_refused_and_not_kept(tmp_path, cache):
    (corpus,) = corpora.load("braun-chatbot", str(tmp_path))
    with pytest.raises(IntentRecError, match=r"cannot be fetched.*--mirror"):
        corpus.rows(["train"])
    (tmp_path / CHATBOT).parent.mkdir(parents=True)
    (tmp_path / CHATBOT).write_text('{"sentences": []}')
    with pytest.raises(IntentRecError, match="checksum"):
        corpus.rows(["train"])
    assert [path for path in cache.rglob("*") if path.is_file()] == []


def test_names_stand_for_their_parts():
    assert [len(corpora.load(name)) for name in ("IR", "braun", "hint3", "atis")] == [1, 3, 2, 1]
    assert "model-written" in corpora.load("ir")[0].credit
    with pytest.raises(IntentRecError, match="banking77"):
        corpora.load("banking")


def test_a_folder_with_a_test_file_has_splits(tmp_path, write_rows):
    for name in ("Train", "test", "train_5", "oos_test", "notes"):
        write_rows(tmp_path / f"{name}.jsonl", [(name, "a")])
    (corpus,) = corpora.load(str(tmp_path))
    assert set(corpus.splits) == {"train", "test", "train_5", "oos_test"}
    assert [row.text for row in corpus.rows(["train", "oos_test"])] == ["Train", "oos_test"]
    (tmp_path / "test.csv").touch()
    with pytest.raises(IntentRecError, match="same split"):
        corpora.load(str(tmp_path))
