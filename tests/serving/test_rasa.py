import pytest


def parse(client, text):
    return client.post("/model/parse", json={"text": text, "message_id": "1"}).json()


def test_an_answer_has_rasas_shape(client, travel):
    answer, result = parse(client, "fly to NYC"), travel.parse("fly to NYC")
    assert answer == {
        "text": "fly to NYC",
        "intent": {"name": "book_trip", "confidence": result.confidence},
        "entities": [
            {"entity": "city", "role": "destination", "start": 7, "end": 10, "value": "New York"}
            | {"extractor": "intentrec"}
        ],
        "text_tokens": [[0, 3], [4, 6], [7, 10]],
        "intent_ranking": [{"name": name, "confidence": score} for name, score in result.ranking],
    }
    assert parse(client, ["fly to NYC", "hello"]) == answer


def test_none_is_the_fallback_at_the_threshold(client):
    answer = parse(client, "what is the boiling point of mercury")
    assert answer["intent"] == answer["intent_ranking"][0] == {"name": "nlu_fallback", "confidence": 0.5}
    assert len(answer["intent_ranking"]) == 4


def test_a_refused_value_is_no_entity(client):
    assert [entity["value"] for entity in parse(client, "fly to Oslo, not Porto")["entities"]] == ["Oslo"]


@pytest.mark.parametrize(
    ("text", "intent", "values"),
    [
        ("/affirm", {"name": "affirm", "confidence": 1}, []),
        (
            '/inform@0.9{"city": ["Oslo", "Rome"], "n": 2}',
            {"name": "inform", "confidence": 0.9},
            ["Oslo", "Rome", 2],
        ),
        (
            '/x{"a": 1e999, "b": [-1e999, NaN, 1.5]}',
            {"name": "x", "confidence": 1},
            ["1e999", "-1e999", "NaN", 1.5],
        ),
        ("/inform{broken}", {"name": "inform", "confidence": 1}, []),
        ("/faq/hours", {"name": "faq", "confidence": 1, "full_retrieval_intent_name": "faq/hours"}, []),
    ],
)
def test_a_button_skips_the_model(client, text, intent, values):
    answer = parse(client, text)
    assert answer["intent"] == intent
    assert [entity["value"] for entity in answer["entities"]] == values


@pytest.mark.parametrize(
    ("query", "body"), [("", ""), ("", "{}"), ("?emulation_mode=luis", '{"text": "hi"}')]
)
def test_an_error_has_rasas_shape(client, query, body):
    error = client.post(f"/model/parse{query}", content=body).json()
    assert error.keys() == {"version", "status", "message", "reason", "details", "help", "code"}
    assert (error["status"], error["code"]) == ("failure", 400)


def test_a_declined_request_is_the_fallback(client):
    assert parse(client, "please don't cancel my order")["intent"]["name"] == "nlu_fallback"
