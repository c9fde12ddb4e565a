import shutil

import pytest

from intentrec import IntentRecError


@pytest.fixture(scope="module")
def nlu(bot, samples):
    return bot(samples / "rasa/data/nlu.yml")


def test_every_form_of_annotation(nlu):
    assert nlu.marked("book_flight") == [
        "<seats=two> seats (or more|less) {please} [a] (b)",
        "change <booking_code=ab1234>",
        "fly to <city=NYC> at <hour=nine>",
        "fly to <city=Oslo>",
        "leave <from=Bern> with 2 bags",
        "leave <from=Rome>",
        "leave <from_airport=LHR>",
        "see <country=Georgia>",
    ]
    assert nlu.values("book_flight", "hour") == {"09:00": ("nine",)}
    assert nlu.values("book_flight", "seats") == {"2": ("two",)}
    assert nlu.lines("book_flight") == list(range(6, 14))


def test_synonyms_lookups_and_regexes_join_their_entity(nlu):
    assert nlu.values("book_flight", "from") == {
        "Lisbon": (),
        "New York": ("NYC", "big apple"),
        "Roma": ("Rome",),
        "[Paris](city)": (),
    }
    assert nlu.slots("book_flight")["booking_code"].entity.pattern == r"(?i)[A-Z]{2}\d{4}"


def test_text_stays_text(nlu):
    assert nlu.texts("yes") == ["café 😀", "sure thing"]
    assert nlu.texts("faq/hours") == ["- see [the page](https://example.com) for ${HOME}", "when do you open"]


@pytest.mark.parametrize(
    "named",
    [
        "nlu.yml:3: Metadata",
        "nlu.yml:8: Groups",
        "'Georgia'",
        "'not an example'",
        "'nothing'",
        "'greeting_feature'",
        "'responses'",
        "from -> from_airport",
        "no examples are learnt from their name and description: 'later'",
    ],
)
def test_what_changes_is_reported(nlu, named):
    assert named in nlu.notes


def test_a_project_folder_adds_config_and_forms_but_no_tests(bot, samples, tmp_path, write):
    shutil.copytree(samples / "rasa", tmp_path, dirs_exist_ok=True)
    write("tests/nlu.yml", "nlu:\n- intent: held_out\n  examples: |\n    - no\n")
    write("credentials.yml", "not: [even yaml")
    write("data/more/covid_test.yml", "nlu:\n- intent: yes\n  examples: |\n    - yep\n")
    project = bot(tmp_path)
    assert project.spec.language == "en-GB"
    assert "held_out" not in project.intents
    assert "yep" in project.texts("yes")
    assert "leave <from=Bern> with <number=2> bags" in project.marked("book_flight")
    assert [name for name, slot in project.slots("book_flight").items() if slot.required] == ["from"]
    assert all(named in project.notes for named in ("'pressed_button'", "'remark'", "'distance'"))
    assert "'faq'" not in project.notes


def test_a_regex_that_misses_a_label_leaves_the_entity_open(load):
    bot = load("a.yml", "nlu:\n- intent: a\n  examples: '- see [x](id)'\n- regex: id\n  examples: '- \\d+'\n")
    assert bot.slots("a")["id"].entity.pattern is None
    assert "'id'" in bot.notes


@pytest.mark.parametrize("style", ["|", "|-", ">", ""])
def test_examples_stay_apart_in_any_style(load, style):
    bot = load("a.yml", f"nlu:\n- intent: a\n  examples: {style}\n    - hi\n    - no\n")
    assert (bot.texts("a"), bot.lines("a")) == (["hi", "no"], [4, 5])


def test_the_older_formats_agree(bot, samples):
    markdown, json = bot(samples / "rasa_old.md"), bot(samples / "rasa_old.json")
    assert markdown.fingerprint == json.fingerprint
    assert markdown.marked("book_flight") == ["change <code=ab1234>", "fly to <city=NYC>"]
    assert markdown.values("book_flight", "city") == {"Lisbon": (), "New York": ("NYC", "big apple")}
    assert markdown.lines("book_flight") == [4, 5]
    assert "examples with no intent" in json.notes


@pytest.mark.parametrize(("named", "values"), [("data/cities.txt", {"Bern": ()}), ("../private.txt", {})])
def test_lookup_files_are_read_only_inside_the_project(write, load, named, values):
    write("data/cities.txt", "Bern\n\n")
    write("private.txt", "SECRET\n")
    bot = load("data/nlu.md", f"## intent:a\n- to [Oslo](city)\n## lookup:city\n{named}\n")
    assert bot.values("a", "city") == values
    assert (named in bot.notes) == (not values)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("- intent: a\n  example: |\n    - hi\n", "a.yml:2: .*'example'"),
        ("- intent: a\n  examples: |\n    - hi\n  examples: |\n    - yo\n", "a.yml:6: .*appears twice"),
        ("- intent: a\n  examples: |\n    - hi\n    - [x]{entity: y}\n", "a.yml:5: .*not valid JSON"),
        ("- intent: a\n\texamples: x\n", "a.yml:3: .*not valid YAML"),
        ("- intent:\n  examples: |\n    - hi\n", "a.yml:2: 'intent' should hold a name"),
        pytest.param(
            "- intent: a\n  examples: '- " + "[a](b:" * 200_000 + "'", "a.yml:3: .*limit", id="long"
        ),
        pytest.param("  " + "[" * 200_000, "nesting", id="deep"),
        pytest.param(
            "- &a0 [x, x]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "aliases",
            id="wide",
        ),
    ],
)
def test_errors_give_the_line(load, body, message):
    with pytest.raises(IntentRecError, match=message):
        load("a.yml", f"nlu:\n{body}")


def test_a_synonym_finds_its_value_across_a_no_break_space(load):
    found = load("nlu.md", "## intent:fly\n- to [NYC](city:New\xa0York)\n## synonym:New York\n- big apple\n")
    assert found.values("fly", "city") == {"New York": ("NYC", "big apple")}
