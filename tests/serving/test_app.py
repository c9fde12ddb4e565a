import json
import re
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.routing import Mount
from starlette.testclient import TestClient

from intentrec import IntentRecError, Model, load
from intentrec.encoder.network import Network
from intentrec.serving import create_app
from intentrec.serving.messages import Explained, Parsed
from intentrec.text import MAX_TEXT_LENGTH

TEXTS = ["fly from Oslo to NYC", "hello", "", "👍", "\ud800", "\0", "🎉 fly to Porto"]


def post(client, path="/parse", **body):
    response = client.post(path, content=json.dumps(body))
    assert response.status_code == 200, response.text
    return response.json()


def test_single_batched_and_concurrent_answers_are_the_librarys(client, travel):
    texts = TEXTS * 10
    expected = [travel.parse(text).to_dict() for text in texts]
    assert post(client, texts=texts) == expected
    assert post(client, texts=[]) == []
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda text: post(client, text=text), texts)) == expected


def test_lean_engine_answers_the_same_and_lets_stored_arrays_go(travel, tmp_path):
    travel.export(tmp_path)
    whole = load(tmp_path).engine()
    stored = weakref.ref(max(whole.artifact["slots"].arrays.values(), key=lambda array: array.nbytes))
    lean = Model(whole.lean(), travel.threshold)
    assert whole.artifact["slots"].arrays
    del whole
    assert stored() is None
    assert [*map(lean.explain, TEXTS)] == [*map(travel.explain, TEXTS)]


def test_explain(client, travel):
    answer = post(client, "/explain", text="hi", only=["greet"])
    assert answer == travel.explain("hi", only=["greet"]).to_dict()
    assert answer.keys() == Explained.model_fields.keys()
    assert answer["result"].keys() == Parsed.model_fields.keys()


def test_the_nearest_examples_are_the_authors_own(client):
    nearest = post(client, "/explain", text="book a trip to Oslo", only="book_trip")["nearest"]
    assert sorted(near["text"] for near in nearest if near["intent"] == "book_trip") == [
        "I need a flight",
        "fly from {origin} to {destination} {datetime}",
        "fly to {destination}",
    ]


def test_the_longest_text_fits_a_request_with_the_turn_before(client):
    text = "fly to Oslo. " + "🎉" * (MAX_TEXT_LENGTH - 13)
    first = post(client, text=text)
    assert first["reason"] != "too_long"
    assert post(client, text=text, after=first)["text"] == text


def test_parse_all(client, travel):
    text = "cancel my order and fly to Oslo"
    assert post(client, "/parse_all", text=text) == [result.to_dict() for result in travel.parse_all(text)]


def test_options(client):
    assert post(client, text="hello", only=["cancel_order"])["intent"] is None
    assert post(client, text="Porto", expect="origin")["slots"]["origin"] == "Porto"
    text, now = "fly from Oslo to Porto on Monday at 9am", "2025-03-04T19:30:00-07:00"
    assert post(client, text=text, now=now)["slots"]["datetime"] == "2025-03-10T09:00:00-07:00"
    zoned = post(client, text=text, now=now, timezone="America/Denver")
    assert zoned["slots"]["datetime"] == "2025-03-10T09:00:00-06:00"


def test_a_form_is_filled_over_several_requests(client):
    result = post(client, text="fly to Oslo tomorrow", now="2025-03-04T12:00Z")
    assert result["missing"] == ["origin"]
    result = post(client, text="Porto", after=result)
    assert (result["intent"], result["missing"]) == ("book_trip", [])
    assert result["slots"] == {"origin": "Porto", "destination": "Oslo", "datetime": "2025-03-05"}


def test_values_are_listed_for_one_request(client):
    assert post(client, text="fly to gran's", values={"city": {"Hull": ["gran's"]}})["slots"] == {
        "destination": "Hull"
    }
    assert "Hull" not in post(client, text="fly to gran's")["slots"].values()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ('{"text": "a", "after": {"confidence": 1e999}}', "no finite number"),
        ('{"text": NaN}', "no finite number"),
        ('["hello"]', "JSON object"),
        ("{}", '"text" or "texts"'),
        ('{"text": 5}', '"text" is not valid'),
        ('{"text": ["a"]}', 'a list goes in "texts"'),
        ('{"texts": ["a", null]}', '"texts.1" is not valid'),
        ('{"text": "a", "only": 5}', '"only" is not valid'),
        ('{"text": "a", "onyl": []}', '"onyl" is no key of this route. Its keys are text, texts, only'),
        ('{"text": "a", "only": ["gret"]}', "The closest are 'greet'"),
        ('{"text": "a", "expect": ["town"]}', "no slot"),
        ('{"text": "a", "now": "2025-03-04T12:00"}', "needs an offset"),
        ('{"text": "a", "now": "soon"}', "ISO 8601"),
        ('{"text": "a", "now": "0001-01-01T00:00+09:00", "timezone": "UTC"}', "out of range"),
        ('{"text": "a", "timezone": "Europe"}', "such as Europe/Oslo"),
        ('{"text": "a", "after": {}}', "after.text"),
        (json.dumps({"texts": ["a"] * 1001}), "up to 1,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_request_is_told_why(client, body, message):
    response = client.post("/parse", content=body)
    assert response.status_code == 400
    assert message in response.json()["error"]


def test_an_option_in_the_address_is_not_passed_over(client):
    response = client.post("/parse?only=greet", json={"text": "cancel my order"})
    assert response.status_code == 400 and "JSON body" in response.json()["error"]
    assert client.post("/parse?trace=7", json={"text": "hello"}).status_code == 200
    assert "takes POST" in client.get("/parse?text=hello").json()["error"]


def test_each_text_of_a_batch_is_encoded_once_and_then_forgotten(client, travel, monkeypatch):
    texts, seen = ["hello", "cancel my order"], []
    run = Network.__call__
    monkeypatch.setattr(Network, "__call__", lambda network, text: seen.append(text) or run(network, text))
    answers = client.post("/parse", json={"texts": texts}).json()
    assert sorted(seen) == sorted(texts)
    assert answers == [travel.parse(text).to_dict() for text in texts]
    assert sorted(seen) == sorted(2 * texts)


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "origin", "greet", "inf", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["origin", "datetime"]), inner)
    ),
    max_leaves=3,
)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    key=st.sampled_from([*Parsed.model_fields, "only", "expect", "values", "now", "timezone", "\ud800"]),
    value=JSON,
)
def test_no_request_fails_the_server(client, travel, key, value):
    body = {"text": "Porto", "after": travel.parse("fly to Oslo tomorrow").to_dict()}
    (body["after"] if key in Parsed.model_fields else body)[key] = value
    assert client.post("/parse", content=json.dumps(body)).status_code in (200, 400)


def test_several_bots_and_a_swap(serve, travel):
    bots = {"travel": travel, "a b": travel}
    client = serve(create_app(bots))
    assert post(client, "/bots/a b/parse", text="hey")["intent"] == "greet"
    bots["a b"] = Model(travel.engine(), 1.0)
    assert post(client, "/bots/a b/parse", text="hey")["intent"] is None
    assert [(bot["name"], bot["threshold"]) for bot in client.get("/bots").json()] == [
        ("travel", 0.5),
        ("a b", 1),
    ]
    for path in ("/parse", "/bots/other/parse", "/nowhere"):
        response = client.post(path, json={"text": "hey"})
        assert response.status_code == 404 and "GET /" in response.json()["error"]


@pytest.mark.parametrize("bots", ["bundle", {}, {"a": "bundle"}])
def test_create_app_takes_only_models(bots):
    with pytest.raises(IntentRecError, match="takes a model"):
        create_app(bots)


def test_a_mounted_app_describes_itself(serve, travel):
    client = serve(Starlette(routes=[Mount("/nlu", create_app(travel))]))
    assert post(client, "/nlu/parse", text="hello")["intent"] == "greet"
    assert client.get("/nlu/health").json() == {"status": "ok"}
    response = client.get("/nlu/openapi.json")
    document = response.json()
    assert document["servers"] == [{"url": "/nlu"}]
    assert {"/parse", "/bots/{bot}/model/parse", "/health"} <= document["paths"].keys()
    assert (
        set(re.findall(r"#/components/schemas/(\w+)", response.text))
        == document["components"]["schemas"].keys()
    )


def test_it_answers_behind_a_middleware_and_in_a_test_client(travel):
    passing = Middleware(BaseHTTPMiddleware, dispatch=lambda request, call: call(request))
    outer = Starlette(routes=[Mount("/nlu", create_app(travel, hosts=["testserver"]))], middleware=[passing])
    for _ in range(2):
        assert post(TestClient(outer), "/nlu/parse", text="hello")["intent"] == "greet"


def test_metrics(client, travel):
    post(client, texts=["hello", "hi there"])
    client.post("/bots/typed-by-a-client/parse", json={"text": "hello"})
    text = client.get("/metrics").text
    families = text_string_to_metric_families(text)
    values = {(s.name, *sorted(s.labels.values())): s.value for family in families for s in family.samples}
    assert values["intentrec_results_total", "greet", "travel"] == 2
    assert values["intentrec_requests_total", "/parse", "200"] == 1
    assert values["intentrec_requests_total", "/bots/{bot}/parse", "404"] == 1
    assert values["intentrec_model_info", travel.fingerprint[:12], "travel"] == 1
    assert "typed-by-a-client" not in text
