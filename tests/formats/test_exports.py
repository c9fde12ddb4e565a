"""LUIS, CLU, Dialogflow, Snips, Alexa and Watson."""

import json

import pytest

from intentrec import IntentRecError, formats


def test_luis(bot, samples):
    luis = bot(samples / "luis.json")
    assert luis.marked("Fly") == [
        "fly <Code=ab-123> with a <Sizes=small> bag",
        "go to <to=>",
        "🎉 fly to <to=Oslo>",
    ]
    assert luis.marked("Order") == ["<Order.Count.Value=2> <Order.Size.Value=jumbo> pizzas"]
    count, size = (slot.entity for slot in luis.slots("Order").values())
    assert (count.builtin, size.closed, size.values) == (
        "number",
        True,
        (("large", ("jumbo",)), ("small", ())),
    )
    assert len(luis.marked("Track")) == 8
    assert "where is <Title=> to <to=>?" in luis.marked("Track")
    assert (luis.spec.none, luis.spec.language) == (("penguins swim",), "en-US")
    for named in (
        "'personName'",
        "'Verbs'",
        "'broken ('",
        "do not fit their text are left out: 'City'",
        "'Order'",
    ):
        assert named in luis.notes


def test_luis_offsets_in_code_points_are_read_too(load, samples):
    export = json.loads((samples / "luis.json").read_bytes())
    export["utterances"][0]["entities"][0].update(startPos=9, endPos=12)
    assert "🎉 fly to <to=Oslo>" in load("luis.json", export).marked("Fly")


def test_json_origins_are_lines(bot, samples):
    lines = (samples / "luis.json").read_text("utf-8").split("\n")
    (line,) = bot(samples / "luis.json").lines("Order")
    assert "2 jumbo pizzas" in lines[line]  # the line after the brace


def test_clu(bot, samples):
    clu = bot(samples / "clu.json")
    assert clu.marked("Fly") == ["<Seats=3> seats on <Code=#12>", "🎉 fly to <City=Oslo>"]
    assert clu.values("Fly", "City") == {"Munich": ("MUC",)}
    assert not clu.slots("Fly")["City"].entity.closed
    assert clu.spec.none == ("penguins swim",)
    assert "Test set" in clu.notes
    assert "'de'" in clu.notes
    assert "held out" in [row.text for row in formats.read_rows(samples / "clu.json")]
    assert bot(samples / "clu.json", language="de").marked("Fly") == ["nach <City=München>"]


def test_dialogflow(bot, samples):
    agent, name = bot(samples / "dialogflow"), "order.pizza now"
    assert list(agent.intents) == [name]
    assert agent.marked(name) == [
        "<meal=> on <code=> for me@example.com",
        "a <size=jumbo> pizza in <town=Oslo>",
    ]
    assert agent.values(name, "size") == {"family": ("jumbo",), "small": ("s@home",)}
    slots = agent.slots(name)
    assert (slots["size"].default, slots["size"].entity.closed, slots["size"].entity.fuzzy) == (
        "small",
        True,
        False,
    )
    assert (slots["when"].required, slots["when"].entity.builtin) == (True, "date")
    assert (slots["extras"].many, slots["extras"].default) == (True, None)
    assert slots["code"].entity.pattern == r"\d-\d|\d{3}"
    assert agent.spec.none == ("penguins swim",)
    for named in ("'Off'", "'Welcome'", "'combo'", "'family'", "'sys.geo-city'", "'de'", "'key'", "Contexts"):
        assert named in agent.notes


def test_dialogflow_in_another_language_loses_the_built_ins_that_cannot_read_it(bot, samples, monkeypatch):
    def english_only(kind, language):
        if language != "en":
            raise IntentRecError(kind)

    monkeypatch.setattr("intentrec.builtin.check", english_only)
    agent = bot(samples / "dialogflow", language="de")
    assert agent.texts("order.pizza now") == ["eine Pizza"]
    assert agent.slots("order.pizza now")["when"].entity.builtin is None
    assert "'sys.date'" in agent.notes


@pytest.mark.parametrize("prefix", ["", "My agent/"])
def test_a_zip_reads_like_its_folder(bot, samples, load, zipped, prefix):
    root = samples / "dialogflow"
    members = {prefix + path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*.json")}
    members[f"__MACOSX/{prefix}intents/._a.json"] = b"\0\5"
    assert load("agent.zip", zipped(members)).fingerprint == bot(root).fingerprint


def test_snips_json(bot, samples):
    snips = bot(samples / "snips.json")
    assert snips.marked("fly") == ["fly to <destination=Bern> <when=tomorrow>"]
    assert snips.values("fly", "destination") == {"Bern": (), "Oslo": ("Christiania",)}
    assert snips.slots("fly")["when"].entity.builtin == "datetime"


def test_a_label_that_its_built_in_cannot_read_is_reported(load, samples):
    text = (samples / "snips.json").read_text().replace("tomorrow", "at some point")
    assert "'datetime' cannot read give no value: 'at some point'" in load("a.json", text).notes


def test_snips_yaml(bot, samples):
    snips = bot(samples / "snips.yaml")
    assert snips.marked("fly") == [
        "<origin=>",
        "from <origin=Bern> to <destination=Christiania>",
        "play <song=Blue Moon>",
        "to <destination=> on <when=>",
    ]
    assert snips.values("fly", "origin") == {"Bern": (), "Oslo": ("Christiania",), "Porto": ()}
    slots = snips.slots("fly")
    assert (slots["destination"].entity.closed, slots["seats"].entity.builtin) == (True, "number")
    assert "strictness" in snips.notes


def test_snips_benchmark(load):
    snips = load(
        "a.json",
        {"Play": [{"data": [{"text": "play "}, {"text": "Help ", "entity": "song"}, {"text": "now"}]}]},
    )
    assert snips.marked("Play") == ["play <song=Help> now"]


def test_alexa(load, samples):
    alexa = load("en-GB.json", (samples / "alexa.json").read_bytes())
    assert alexa.marked("Order") == ["<count=> pizzas with <toppings=>", "a pizza with <toppings=ham>"]
    slots = alexa.slots("Order")
    assert (slots["count"].entity.builtin, slots["toppings"].many, slots["town"].required) == (
        "number",
        True,
        True,
    )
    assert alexa.values("Order", "toppings") == {"ham": ("prosciutto",)}
    assert alexa.intents["AMAZON.StopIntent"].description == "stop"
    assert (alexa.spec.none, alexa.spec.language) == (("penguins swim",), "en-GB")
    assert all(named in alexa.notes for named in ("'AMAZON.StopIntent'", "'AMAZON.City'", "ids", "'town'"))


def test_watson(bot, samples):
    watson = bot(samples / "watson.json")
    assert watson.marked("pay") == [
        "I can't pay bill <bill=B-77>",
        "pay <payee=Ann> now",
        "pay by <method=Credit Card>",
        "pay with <method=> or mail me@example.com",
    ]
    slots = watson.slots("pay")
    assert (slots["method"].entity.closed, slots["method"].entity.fuzzy) == (True, False)
    assert (slots["payee"].entity.closed, slots["sys-date"].required) == (False, True)
    assert (watson.intents["pay"].description, watson.spec.none) == ("wants to pay", ("penguins swim",))
    assert "no intent (see add_slot): 'zip'" in watson.notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"intents": [],\n"utterances": [\n{"intent": "a"}]}', "a.json:3: 'text' should hold text"),
        ('{"intents": [],\n"utterances": [}', "a.json:2: this is not valid JSON"),
        ('{"intents": {"a": {},\n"a": {}}}', "a.json:2: the key 'a' appears twice"),
        ('{"name": "a package"}', "no data in a known format"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
    ],
)
def test_errors_give_the_line(load, text, message):
    with pytest.raises(IntentRecError, match=message):
        load("a.json", text)


def luis(text, labels, **parts):
    entities = [dict(zip(("entity", "startPos", "endPos", "role"), label, strict=False)) for label in labels]
    return {"intents": [], "utterances": [{"text": text, "intent": "a", "entities": entities}], **parts}


def test_luis_1_counts_tokens(load):
    export = luis("hi, it's new york!", [("city", 5, 6), ("lost", 9, 9)], luis_schema_version="1.3.0")
    bot = load("a.json", export)
    assert bot.marked("a") == ["hi, it's <city=new york>!"]
    assert "'lost'" in bot.notes


@pytest.mark.parametrize(
    ("composites", "labels", "marked"),
    [
        (["party"], [("party", 0, 7), ("party", 13, 18)], "<number=2> adults and <number=1> baby"),
        (["big", "wee"], [("big", 0, 7), ("wee", 13, 18)], "<big.number=2> adults and <wee.number=1> baby"),
        (
            ["party"],
            [("party", 0, 7, "old"), ("party", 15, 18)],
            "<old.number=2> adults and <number=1> <party=baby>",
        ),
    ],
)
def test_a_luis_composite_is_read_as_its_parts(load, composites, labels, marked):
    composites = [{"name": name, "children": ["number"]} for name in composites]
    export = luis("2 adults and 1 baby", labels, composites=composites, prebuiltEntities=["number"])
    bot = load("a.json", export)
    assert bot.marked("a") == [marked]
    assert "Composite entities" in bot.notes


def test_lu(bot, samples):
    lu = bot(samples / "pizza.lu")
    assert lu.marked("Order") == [
        "<count=two> <kind=veggie> pizzas, <size=large>",
        "deliver from <origin=Oslo> to <target=Bern>",
        "send it to <target=>",
        "send it to <target=> please",
        "where is order <code=AB-12> {mine}",
    ]
    slots = lu.slots("Order")
    assert (slots["count"].entity.builtin, slots["origin"].entity.name) == ("number", "city")
    assert lu.values("Order", "size") == {"big": ("jumbo", "large"), "medium": ("regular",), "small": ()}
    assert (lu.spec.none, lu.spec.language, lu.lines("Order")) == (("penguins swim",), "en-GB", [5, 6, 7, 8])
    assert all(named in lu.notes for named in ("pizza.lu:13: Pairs", "'verbs'"))


def test_lu_references_are_followed_only_inside_the_folder(write, load):
    write("private.lu", "# secret\n- hush\n")
    write("bot/parts/more.lu", "[back](../main.lu)\n# b\n- bye\n")
    bot = load("bot/main.lu", "[more](./parts/more.lu)\n[out](../private.lu)\n# a\n- hi\n")
    assert list(bot.intents) == ["a", "b"]
    assert "'../private.lu'" in bot.notes


@pytest.mark.parametrize("line", ["hello", "- to {city=Oslo", "@", "$city"])
def test_lu_errors_give_the_line(load, line):
    with pytest.raises(IntentRecError, match=r"a\.lu:3: "):
        load("a.lu", f"# a\n- hi\n{line}\n")


def test_alexa_keeps_the_zeros_of_a_code(load):
    slots = [{"name": "pin", "type": "AMAZON.FOUR_DIGIT_NUMBER"}]
    bot = load(
        "a.json", {"languageModel": {"intents": [{"name": "a", "slots": slots, "samples": ["pin {pin}"]}]}}
    )
    assert bot.model.parse("pin 0042").slots == {"pin": "0042"}


def test_a_dialogflow_parameter_takes_what_its_value_names(load, zipped):
    values = {
        "wanted": "$size",
        "said": "$other.original",
        "fixed": "big",
        "old": "#order.size",
        "key": "SECRET",
    }
    parameters = [{"name": n, "value": v, "dataType": "@size", "required": True} for n, v in values.items()]
    phrase = [{"text": "jumbo", "meta": "@size", "alias": "size"}, {"text": " or "}]
    phrase.append({"text": "jumbo", "meta": "@size", "alias": "other"})
    members = {
        "agent.json": {},
        "entities/size.json": {"name": "size", "entries": [{"value": "big", "synonyms": ["big", "jumbo"]}]},
        "intents/a.json": {
            "name": "a",
            "responses": [{"parameters": parameters}],
            "userSays": [{"data": phrase}],
        },
    }
    bot = load("agent.zip", zipped(members))
    result = bot.model.parse("jumbo or jumbo")
    assert (result.slots, result.missing) == ({"wanted": "big", "said": "jumbo", "fixed": "big"}, [])
    assert "'old', 'key'" in bot.notes
    assert "SECRET" not in bot.notes


def test_a_snips_document_of_another_type_is_noted(load):
    found = load("bot.yaml", "type: intent\nname: a\nutterances: [hi]\n---\ntype: Intent\nname: b\n---\n")
    assert list(found.intents) == ["a"]
    assert found.notes.endswith(
        "bot.yaml:5: Documents whose type is neither 'intent' nor 'entity' are left out."
    )


def test_a_label_that_cuts_a_word_is_noted_in_an_export_too(load):
    assert "cut a word" in load("a.json", luis("fly to Oslo", [("city", 7, 9)])).notes
    assert "cut a word" not in load("b.json", luis("fly to Oslo", [("city", 7, 10)])).notes
