"""Folders that hold more than one bot's data in one language."""

import pytest

from intentrec import IntentRecError
from intentrec.storage import sealed

UNRELATED = {
    "tsconfig.json": '{\n// a comment\n"strict": true}',
    "strings.json": {"text": "Welcome"},
    "cards.json": {"items": [{"data": {"title": "x"}}]},
    "twice.json": '{"a": 1, "a": 2}',
    "log.jsonl": '{"text": "hi"}\n{"text": "yo"}\n',
    "chart.yaml": "name: {{ .Name }}: [",
}


def model(sample):
    return {"interactionModel": {"languageModel": {"intents": [{"name": "a", "samples": [sample]}]}}}


@pytest.fixture
def skill(write, tmp_path):
    for locale, sample in {"de-DE": "hallo", "en-GB": "cheers", "en-US": "howdy"}.items():
        write(f"skill-package/interactionModels/custom/{locale}.json", model(sample))
    write("skill-package/skill.json", {"manifest": {}})
    write("lambda/prices.csv", "item,price\ntea,2\n")
    return tmp_path


@pytest.mark.parametrize(
    ("language", "texts"), [(None, ["cheers", "howdy"]), ("en-US", ["howdy"]), ("de", ["hallo"])]
)
def test_one_language_is_chosen(bot, skill, language, texts):
    found = bot(skill, **{"language": language} if language else {})
    assert found.texts("a") == texts
    assert "other languages" in found.notes


def test_a_language_that_is_not_there_is_refused(bot, skill):
    with pytest.raises(IntentRecError, match="Choose one of de-DE, en-GB, en-US"):
        bot(skill, language="fr")


def test_other_programs_files_are_left_out_but_a_bots_faulty_file_is_refused(bot, write, tmp_path):
    for name, content in {"to-do.json": model("hi"), "go-to.json": model("yo"), **UNRELATED}.items():
        write(name, content)
    found = bot(tmp_path)
    assert {name: found.texts(name) for name in found.intents} == {"a": ["hi", "yo"]}
    assert all(name in found.notes for name in UNRELATED)
    write("more.json", '{"intents": [}')
    with pytest.raises(IntentRecError, match=r"more\.json:1"):
        bot(tmp_path)


def test_a_bundle_inside_a_project_is_passed_over(bot, write, tmp_path):
    write("nlu.json", model("hi"))
    sealed.write(tmp_path / "bundle", {}, {"model.json": b'{"intents": {"names": ["a"]}}'})
    found = bot(tmp_path)
    assert (found.texts("a"), found.notes) == (["hi"], "")
