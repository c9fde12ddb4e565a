import json
import shutil
import sys
from unittest.mock import Mock

import numpy as np
import pytest

from intentrec import Entity, Intent, IntentRec, IntentRecError
from intentrec.encoder import adapter, catalog, quantize, session
from intentrec.encoder.network import GRAPH, Features
from intentrec.slots import tagger

TEXT = "could you move my appointment to Friday?"


def bot_on(encoder, **settings):
    bot = IntentRec(encoder=encoder, **settings)
    bot.add(Intent("fly", [("fly to", Entity("city", ["Oslo"]))]), Intent("greet", ["hello", "good morning"]))
    return bot


def cosines(first, second):
    first, second = (np.asarray(array, np.float32) for array in (first, second))
    return (first * second).sum(-1) / np.linalg.norm(first, axis=-1) / np.linalg.norm(second, axis=-1)


def test_session_keeps_no_copy_of_its_graph():
    graph = tagger.GRAPH.read_bytes()
    holders = sys.getrefcount(graph)
    opened = session.open_session(graph)
    assert opened.get_inputs()
    assert sys.getrefcount(graph) == holders


def test_converted_encoder_matches_the_original():
    import torch
    import transformers

    (source,) = catalog.sources("fast")
    original = transformers.AutoModel.from_pretrained(source.name, revision=source.revision)
    tokenizer = transformers.AutoTokenizer.from_pretrained(source.name, revision=source.revision)
    adapter.merge(original, adapter.load(source.adapter))
    with torch.no_grad():
        states = original(**tokenizer(TEXT, return_tensors="pt"), output_hidden_states=True).hidden_states
    expected = torch.stack([states[layer][0] for layer in (1, 3, 5, 6)], 1)
    assert cosines(catalog.load((source,))[0].encode(TEXT).layers, expected).min() > 0.98


def test_float_graph_for_gpus_matches_the_8_bit_one():
    (graph,) = catalog.use_converted(catalog.sources("fast"), lambda found: found.path(GRAPH).read_bytes())
    ids = {"ids": np.array([[101, 2651, 2003, 5958, 102]])}
    outputs = (session.open_session(form).run(None, ids)[0] for form in (graph, quantize.dequantize(graph)))
    assert cosines(*outputs).min() > 0.98
    assert b"site-packages" not in graph


def test_long_text_is_encoded_whole_and_survives_the_cache():
    features = catalog.load(catalog.sources("fast"))[0].encode("字" * 2000)
    assert {end for _, end in features.offsets.tolist()} == set(range(2001))
    assert all(map(np.array_equal, Features.unpack(features.pack()), features))


def test_folder_is_an_encoder_and_its_content_is_its_revision(tiny_encoder, cold_cache, tmp_path):
    bot = bot_on(tiny_encoder)
    assert bot.parse("fly to Oslo").slots == {"city": "Oslo"}
    moved = shutil.copytree(tiny_encoder, tmp_path / "moved")
    assert bot_on(moved).fingerprint == bot.fingerprint != bot_on("fast").fingerprint
    (moved / "config.json").write_text((moved / "config.json").read_text() + "\n")
    assert catalog.sources(str(moved))[0].revision != catalog.sources(str(tiny_encoder))[0].revision

    (graph,) = (path for path in cold_cache.glob("encoders/*/encoder.*") if path.stat().st_size < 10**6)
    graph.write_bytes(graph.read_bytes()[:-1])
    assert bot_on(tiny_encoder).parse("good day") == bot.parse("good day")


def test_other_languages_get_the_multilingual_encoder_and_no_english_rules():
    bot = IntentRec(language="de")
    weather = Intent("wetter", ["wie ist das Wetter", ("regnet es in", Entity("ort", ["Köln", "杭州"]))])
    bot.add(weather, Intent("storno", ["storniere meine Bestellung", "ich möchte stornieren"]))
    assert bot.parse("bitte die Bestellung stornieren").intent == "storno"
    assert bot.parse("后天杭州会下雨吗").slots == {"ort": "杭州"}
    assert bot.parse("wer schrieb diese Oper").intent is None


@pytest.mark.parametrize("name", ["fats", "./nowhere", "no such thing"])
def test_unknown_encoder_lists_the_presets(name):
    with pytest.raises(IntentRecError, match="'fast', 'accurate', 'multilingual'"):
        bot_on(name).train()


def test_folder_without_safetensors_is_refused(tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "model")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(IntentRecError, match="safetensors"):
        bot_on(folder).train()


def test_first_use_without_a_network_says_so(python, tmp_path):
    program = """
        from intentrec import Intent, IntentRec, IntentRecError
        bot = IntentRec()
        bot.add(Intent("a"))
        try:
            bot.train()
        except IntentRecError as error:
            print(error)
    """
    empty = str(tmp_path)
    assert "needs the network" in python(
        program, HF_HUB_OFFLINE="1", HF_HUB_CACHE=empty, INTENTREC_CACHE=empty
    )


def test_cuda_without_a_gpu_says_what_to_install():
    if "CUDAExecutionProvider" in session.onnxruntime.get_available_providers():
        pytest.skip("this machine has the GPU build")
    with pytest.raises(IntentRecError, match="onnxruntime-gpu"):
        bot_on("fast", device="cuda").train()


@pytest.mark.parametrize(
    ("name", "config", "prompt"),
    [
        ("e5-tiny", None, "query: "),
        ("own", {"prompts": {"query": "q ", "sort": "sort it "}, "default_prompt_name": "sort"}, "sort it "),
    ],
)
def test_a_models_own_prompt_opens_every_window(tiny_encoder, cold_cache, tmp_path, name, config, prompt):
    folder = shutil.copytree(tiny_encoder, tmp_path / name)
    if config:
        (folder / "config_sentence_transformers.json").write_text(json.dumps(config))
    (plain, plain_revision), (prompted, revision) = (
        catalog.load(catalog.sources(str(path))) for path in (tiny_encoder, folder)
    )
    features, expected = prompted.encode("to oslo"), plain.encode(prompt + "to oslo")
    assert cosines(features.layers, expected.layers).min() > 0.98
    assert [end for _, end in features.offsets.tolist() if end] == [1, 2, 4, 5, 6, 7]
    assert {end for _, end in prompted.encode("a" * 90).offsets.tolist()} == set(range(91))
    assert revision != plain_revision
    assert bot_on(folder).parse("fly to Oslo").slots == {"city": "Oslo"}


def test_a_hub_id_may_name_a_revision(tiny_encoder, cold_cache, monkeypatch):
    asked = []
    monkeypatch.setattr(catalog, "download", lambda source: asked.append(source[:2]) or tiny_encoder)
    monkeypatch.setattr(catalog, "_export", lambda *_: (b"", b""))
    for name in ("org/a@v1", "org/a@v2", "org/b@v1", "org/a", "org/a@v1"):
        catalog.use_converted(catalog.sources(name), id)
    assert asked == [("org/a", "v1"), ("org/a", "v2"), ("org/b", "v1"), ("org/a", None)]


@pytest.mark.parametrize(
    ("status", "code", "message"),
    [
        (401, "GatedRepo", "it is gated"),
        (401, "RepoNotFound", "no such model"),
        (404, "RevisionNotFound", "'v9'"),
    ],
)
def test_the_hubs_refusal_is_not_blamed_on_the_network(python, tmp_path, status, code, message):
    program = f"""
        import http.server, os, threading

        class Hub(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response({status})
                self.send_header("X-Error-Code", "{code}")
                self.end_headers()

        hub = http.server.HTTPServer(("127.0.0.1", 0), Hub)
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        os.environ["HF_ENDPOINT"] = f"http://127.0.0.1:{{hub.server_port}}"
        from intentrec import IntentRecError
        from intentrec.encoder import catalog
        try:
            catalog.load(catalog.sources("org/model@v9"))
        except IntentRecError as error:
            print(error)
    """
    said = python(
        program, HF_HUB_OFFLINE="0", HF_HOME=str(tmp_path), INTENTREC_CACHE=str(tmp_path), NO_PROXY="*"
    )
    assert message in said
    assert "network" not in said


@pytest.mark.parametrize(
    "error", [MemoryError(), ImportError("onnxscript is too old"), RuntimeError("exporter")]
)
def test_this_machines_failure_is_not_blamed_on_the_model(tiny_encoder, cold_cache, monkeypatch, error):
    monkeypatch.setattr("torch.onnx.export", Mock(side_effect=error))
    with pytest.raises(IntentRecError, match=f"on this machine .{type(error).__name__}"):
        bot_on(tiny_encoder).train()
