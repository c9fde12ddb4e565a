import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from starlette.applications import Starlette
from starlette.routing import Mount

from intentrec import Model
from intentrec.serving import create_app

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH (apt-get install chromium)")


@pytest.fixture(scope="module")
def browser():
    # No name resolves, so the browser reaches nothing but the test's own server.
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=offline)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


def test_a_sentence_shows_its_ranking_slots_and_explanation(page, client, travel):
    addresses, text = [], "🎉 <i>please</i> fly to NYC"
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(str(client.base_url))
    page.fill("#text", text)
    expect(page.locator("#intent")).to_have_text("book_trip")
    expect(page.locator("#marked")).to_have_text(text)
    expect(page.locator("mark[data-slot=destination]")).to_have_text("NYC")
    explanation = travel.explain(text)
    expect(page.locator("#ranking td:first-child")).to_have_text(
        [name for name, _ in explanation.result.ranking]
    )
    expect(page.locator("#reason")).to_have_text(explanation.reason)
    expect(page.locator("#attention span")).to_have_text([word.text for word in explanation.attention])
    expect(page.locator("#nearest td:nth-child(2)")).to_have_text([near.text for near in explanation.nearest])
    assert page.locator("i, b").count() == 0
    assert all(address.startswith(str(client.base_url)) for address in addresses)


def test_enter_continues_a_form(page, client):
    page.goto(str(client.base_url))
    page.fill("#text", "fly to Oslo")
    page.press("#text", "Enter")
    page.get_by_placeholder("origin?").fill("Porto")
    expect(page.locator("#slots td")).to_have_text(["destination", '"Oslo"', "origin", '"Porto"'])


def test_a_mounted_page_asks_for_the_token_and_offers_each_bot(page, serve, travel):
    app = create_app({"travel": travel, "strict #1": Model(travel._engine(), 1.0)}, token="s3cret")
    page.goto(f"{serve(Starlette(routes=[Mount('/nlu', app)])).base_url}/nlu")
    expect(page.locator("#error")).to_contain_text("needs its token")
    page.fill("#token", "s3cret")
    page.fill("#text", "hey")
    expect(page.locator("#intent")).to_have_text("greet")
    page.select_option("#bot", "strict #1")
    expect(page.locator("#intent")).to_have_text("None")
