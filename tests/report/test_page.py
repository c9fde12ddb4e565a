"""The report of a bot with 64 intents, in a browser."""

import json

import pytest
from playwright.sync_api import expect

from intentrec import Intent, IntentRec

THINGS = ["alarm", "bill", "calendar", "door", "email", "flight", "garden", "hotel"]
THINGS += ["invoice", "job", "key", "loan", "map", "note", "order", "parcel"]
NAMES = [
    f"{verb}_the_{thing}_of_a_customer" for verb in ("find", "share", "rename", "print") for thing in THINGS
]


@pytest.fixture(scope="module")
def written(tmp_path_factory, run, write_rows):
    """Every intent has two texts that get None. The last has no right answer, and one of the first's."""
    folder, model = tmp_path_factory.mktemp("page"), IntentRec()
    texts = {name: name.replace("_", " ") for name in NAMES}
    model.add(*(Intent(name, [text]) for name, text in texts.items()))
    model.add_none(["qzvx", "xvzq"])
    model.export(folder / "bundle")
    rows = [(text, name) for name in NAMES for text in ("qzvx", "xvzq")]
    rows += [(texts[name], name) for name in NAMES[:-1]] + [(texts[NAMES[0]], NAMES[-1]), ("qzvx", None)]
    rows += [(texts[NAMES[1]], None)]
    labelled = write_rows(folder / "labelled.jsonl", rows)
    report = json.loads(
        run("test", folder / "bundle", labelled, "--json", "--html", folder / "r.html").stdout
    )
    assert len(report["misses"]) == 130
    return (folder / "r.html").as_uri()


@pytest.fixture(params=[(1280, 800), (360, 740)], ids=["desk", "phone"])
def opened(request, page, written):
    page.set_viewport_size(dict(zip(["width", "height"], request.param, strict=True)))
    page.goto(written)
    return page


def test_the_weakest_intent_is_on_the_first_screen_and_leads_to_its_misses(opened):
    weakest = opened.locator("#intents a").first
    expect(weakest).to_have_text(NAMES[-1])
    expect(weakest).to_be_in_viewport()
    weakest.click()
    misses = opened.locator("h3:target + table td:first-child")
    expect(misses).to_have_text(["qzvx", "xvzq", NAMES[0].replace("_", " ")])
    expect(misses.first).to_be_in_viewport()


def test_none_does_not_crowd_out_the_confused_intents(opened):
    expect(opened.locator("#confused td")).to_have_text([NAMES[-1], NAMES[0], "1"])
    expect(opened.locator("#confused .note")).to_contain_text(
        "got None: 128. Sentences of None that got an intent: 1"
    )


def test_the_matrix_keeps_its_headers(opened):
    opened.locator(".matrix td").last.scroll_into_view_if_needed()
    opened.locator(".frame").evaluate("frame => frame.scrollIntoView()")
    for part in (".matrix thead th", ".matrix tbody th", ".matrix td"):
        expect(opened.locator(part).last).to_be_in_viewport(ratio=0.9)


def test_no_table_is_cut_off(opened):
    opened.get_by_text("More intents").click()
    edges = opened.locator(".list, .frame").evaluate_all(
        "all => all.map(t => t.getBoundingClientRect().right)"
    )
    assert (
        max(*edges, opened.evaluate("document.documentElement.scrollWidth")) <= opened.viewport_size["width"]
    )
