"""What a Rasa project's config, domain and stories change about its examples."""

import pytest

from intentrec import IntentRec, IntentRecWarning, formats

NLU = """nlu:
- intent: reserve
  examples: |
    - a flight to [Oslo](city) on [AB12](code)
- intent: plan_trip
  examples: |
    - plan a trip
- intent: weather
  examples: |
    - rain in Lisbon, or lisbon
- intent: affirm
  examples: |
    - yes
- intent: greet
  examples: |
    - hello
- lookup: city
  examples: |
    - Lisbon
- regex: code
  examples: |
    - [A-Z]{2}\\d{2}
"""
DOMAIN = """slots:
  where: {mappings: [{type: from_entity, entity: city}]}
  home: {mappings: [{type: from_entity, entity: city}]}
  ticket: {type: list, mappings: [{type: from_entity, entity: code}]}
  start: {mappings: [{type: from_entity, entity: city}, {type: from_entity, entity: city, role: from}]}
forms:
  trip_form: {required_slots: [where]}
  both_form: {required_slots: [where, home]}
  long_form: {required_slots: [where, ticket, start]}
"""


@pytest.fixture
def project(bot, write, tmp_path):
    def read(*stories, config="language: en", condition="[]", **settings):
        flows = "".join(f"- {{condition: {condition}, steps: [{steps}]}}\n" for steps in stories)
        write("data/nlu.yml", NLU), write("domain.yml", DOMAIN), write("config.yml", config)
        write("data/rules.yml", f"rules:\n{flows}")
        return bot(tmp_path, **settings)

    return read


def required(bot):
    found = {
        name: [slot.name for slot in intent.slots if slot.required] for name, intent in bot.intents.items()
    }
    return {name: slots for name, slots in found.items() if slots}


@pytest.mark.parametrize(
    ("stories", "asking"),
    [
        (["intent: weather, action: utter_sure, action: trip_form"], ["weather"]),
        (["or: [intent: reserve, intent: weather], action: trip_form"], ["reserve", "weather"]),
        (["intent: reserve, action: utter_ask, intent: affirm, action: trip_form"], ["reserve"]),
        (["intent: greet, action: utter_hi, intent: plan_trip, action: trip_form"], ["plan_trip"]),
        (["intent: plan_trip, action: utter_ask, intent: reserve, action: trip_form"], ["plan_trip"]),
        (["intent: greet, action: utter_offer, intent: affirm, action: trip_form"], []),
        (["action: utter_offer, intent: affirm, action: trip_form"], []),
        (["intent: weather, action: trip_form, intent: reserve, action: trip_form"], ["weather"]),
        (["intent: reserve, checkpoint: c", "checkpoint: c, intent: affirm, action: trip_form"], ["reserve"]),
    ],
)
def test_a_form_goes_to_the_intent_that_asks_for_it(project, stories, asking):
    bot = project(*stories)
    assert required(bot) == {intent: ["city"] for intent in asking}
    assert ("'trip_form'" in bot.notes) == (not asking)


def test_a_rule_inside_a_form_starts_nothing(project):
    assert not required(project("intent: reserve, action: trip_form", condition="[active_loop: trip_form]"))


def test_slots_of_one_entity_stay_apart(project):
    bot = project("intent: reserve, action: both_form", "intent: weather, action: long_form")
    assert required(bot) == {"reserve": ["home", "where"], "weather": ["city", "code", "from"]}
    assert bot.slots("weather")["code"].many


def test_of_several_forms_only_what_all_need_is_required(project):
    bot = project("intent: weather, action: trip_form", "intent: weather, action: long_form")
    assert required(bot) == {"weather": ["city"]}
    assert "from" in bot.slots("weather")


@pytest.mark.parametrize(
    ("pipeline", "pattern"),
    [
        ("null", None),
        ("[name: RegexFeaturizer, name: DIETClassifier]", None),
        ("[{name: RegexEntityExtractor, use_regexes: false}]", None),
        ("[name: RegexEntityExtractor]", r"(?i)[A-Z]{2}\d{2}"),
        ("[{name: RegexEntityExtractor, case_sensitive: True}]", r"[A-Z]{2}\d{2}"),
    ],
)
def test_a_regex_is_a_pattern_only_if_it_extracts(project, pipeline, pattern):
    bot = project(config=f"pipeline: {pipeline}")
    assert bot.slots("reserve")["code"].entity.pattern == pattern
    assert ("only features are left out: 'code'" in bot.notes) == (not pattern)


def test_an_extracted_lookup_fills_every_intent(project):
    assert not project().slots("weather")
    bot = project(config="pipeline: [name: RegexEntityExtractor, name: DIETClassifier]")
    assert bot.marked("weather") == ["rain in <city=Lisbon>, or <city=lisbon>"]
    assert not bot.slots("reserve")["city"].entity.closed
    assert bot.model.parse("plan a trip to Lisbon", only=["plan_trip"]).slots == {"city": "Lisbon"}
    assert bot.model.parse("hello Bob", only=["greet"]).slots == {}


def test_a_lookup_with_no_other_extractor_is_closed_and_labels_only_its_own_case(project):
    bot = project(config="pipeline: [{name: RegexEntityExtractor, case_sensitive: true}]")
    assert bot.marked("weather") == ["rain in <city=Lisbon>, or lisbon"]
    assert bot.slots("reserve")["city"].entity.closed
    found = [bot.model.parse(text, only="weather").slots for text in ("rain in Lisbon", "rain in lisbon")]
    assert found == [{"city": "Lisbon"}, {}]


def test_settings_from_the_environment_are_not_read(project, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "fr")
    config = "language: ${LANGUAGE}\npipeline:\n- name: RegexEntityExtractor\n  case_sensitive: ${CASE}\n"
    bot = project(config=config)
    assert bot.spec.language == "en"
    assert "language=" in bot.notes
    assert project(config=config, language="de").spec.language == "de"


def test_a_label_may_have_any_json_value(load):
    labels = '[outside]{"entity": "terrace", "value": true} [both]{"entity": "n", "value": [1, 2]}'
    bot = load("a.yml", f"nlu:\n- intent: a\n  examples: |\n    - sit {labels}\n")
    assert (bot.values("a", "terrace"), bot.values("a", "n")) == (
        {"true": ("outside",)},
        {"[1, 2]": ("both",)},
    )


def test_none_takes_a_whole_retrieval_intent(write):
    path = write("a.csv", "text,intent\na,out_of_scope/other\nb,out_of_scope/rude\nc,out_of_scope_2\n")
    project = formats.read(path, none=["out_of_scope"])
    assert ([*project.none], [intent.name for intent in project.intents]) == (["a", "b"], ["out_of_scope_2"])


def test_a_config_may_hold_only_the_language(bot, write, tmp_path):
    write("config.yml", "recipe: default.v1\nlanguage: de\n")
    write("data/nlu.yml", "nlu:\n- intent: gruss\n  examples: |\n    - hallo\n")
    assert bot(tmp_path).model.language == "de"
    with pytest.warns(IntentRecWarning, match="is in 'de', but the model's language is 'en'"):
        IntentRec().add_file(tmp_path)
