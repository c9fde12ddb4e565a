import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount

from intentrec import Entity, Intent, IntentRec, Model
from intentrec.serving import create_app

SENT, DRAFT = "#turns .turn", "#draft .turn"


@pytest.fixture(scope="module")
def pizza():
    size = Entity("size", {"small": ["קטנה"], "large": ["كبيرة"]}, closed=True).slot("size", required=True)
    crust = Entity("crust", {"classic": [], "thin": ["رقيقة"]}, closed=True).slot("crust", default="classic")
    count = Entity.builtin("number").slot("count", required=True)
    order = Intent(
        "order", ["I want a pizza", ("I want a", size, "pizza"), ("get me", count, crust, "pizzas")]
    )
    order.add_utterance("pizza من فضلك", size, crust, "please")
    model = IntentRec()
    model.add(order, Intent("hours", ["when are you open", "what are your opening hours"]))
    return model


def say(page, *messages):
    for message in messages:
        page.keyboard.type(message + "\n")


def slots(page, turn):
    expect(page.locator(SENT).nth(turn).locator(".intent")).to_be_visible()
    return [" ".join(row.split()) for row in page.locator(SENT).nth(turn).locator("tr").all_inner_texts()]


def test_what_is_typed_shows_its_ranking_slots_and_explanation(page, client, travel):
    addresses, text = [], "🎉 <i>please</i> fly to NYC"
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(str(client.base_url))
    page.fill("#text", text)
    expect(page.locator(f"{DRAFT} .intent")).to_have_text("book_trip")
    expect(page.locator(".said")).to_have_text(text)
    expect(page.locator("mark[data-slot=destination]")).to_have_text("NYC")
    explanation = travel.explain(text)
    ranked = [name for name, _ in explanation.result.ranking]
    expect(page.locator("#ranking td:first-child")).to_have_text(ranked)
    expect(page.locator(".reason")).to_have_text(explanation.reason)
    expect(page.locator("#attention span")).to_have_text([word.text for word in explanation.attention])
    expect(page.locator("#nearest td:nth-child(2)")).to_have_text([near.text for near in explanation.nearest])
    assert page.locator("i, b").count() == 0
    assert all(address.startswith(str(client.base_url)) for address in addresses)


def test_a_request_is_completed_and_then_corrected(page, serve, pizza):
    page.goto(str(serve(create_app(pizza)).base_url))
    messages = ["I want a large pizza", "when are you open", "3", "no, make it small"]
    say(page, *messages)
    expect(page.locator(f"{SENT} .intent")).to_have_text(["order", "hours", "order", "order"])
    assert [sorted(slots(page, turn)) for turn in range(4)] == [
        ["count missing", "crust classic default", "size large"],
        [],
        ["count 3", "crust classic default", "size large said earlier"],
        ["count 3 said earlier", "crust classic default", "size small"],
    ]
    page.locator(SENT).nth(1).get_by_text("Explain").click()
    expect(page.locator("#attention")).to_have_text(messages[1])
    page.click("#restart")
    say(page, "I want a pizza")
    assert sorted(slots(page, 0)) == ["count missing", "crust classic default", "size missing"]
    expect(page.locator(SENT)).to_have_count(1)


def test_waiting_loses_no_key_and_shows_no_old_answer(page, client):
    page.goto(str(client.base_url))
    page.fill("#text", "hello")
    expect(page.locator(".intent")).to_have_text("greet")
    held = []
    page.route("**/explain", lambda route: held.append(route))
    with page.expect_request("**/explain"):
        page.fill("#text", "fly to Oslo")
        page.keyboard.type("\nPor")
    assert page.locator(".intent").count() == 0 and page.locator("#why").is_hidden()
    page.unroute("**/explain")
    expect(page.locator(f"{SENT} .intent")).to_have_text("book_trip")
    say(page, "to")
    assert sorted(slots(page, 1)) == ["destination Oslo said earlier", "origin Porto"]


@pytest.mark.parametrize(
    "fail",
    [lambda route: route.abort(), lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>")],
    ids=["down", "down behind a proxy"],
)
def test_a_message_waits_for_a_server_that_is_down(page, client, fail):
    page.goto(str(client.base_url))
    page.route("**/{explain,bots}", fail)
    say(page, "hello")
    expect(page.locator("#error")).to_contain_text("The server does not answer")
    page.unroute("**/{explain,bots}")
    expect(page.locator(f"{SENT} .intent")).to_have_text("greet")
    expect(page.locator("#error")).to_be_hidden()


def test_a_swapped_model_reads_the_conversation_again(page, serve, travel, pizza):
    bots = {"bot": travel}
    page.goto(str(serve(create_app(bots)).base_url))
    say(page, "when are you open")
    expect(page.locator(".intent")).to_have_text("None")
    expect(page.locator(".tag")).to_have_text(travel.parse("when are you open").reason)
    bots["bot"] = pizza
    expect(page.locator(".intent")).to_have_text("hours")
    expect(page.locator(".tag")).to_contain_text("was None")


def test_labels_stay_under_their_words_after_right_to_left_text(page, serve, pizza):
    page.goto(str(serve(create_app(pizza)).base_url))
    page.fill("#text", "pizza من فضلك كبيرة رقيقة please")
    expect(page.locator("mark")).to_have_text(["كبيرة", "رقيقة"])
    # A mark that the text's direction tears apart has several boxes.
    assert page.locator("mark").evaluate_all("all => all.map(mark => mark.getClientRects().length)") == [1, 1]
    for mark in page.locator("mark").all():
        box, word = mark.bounding_box(), mark.locator("bdi").bounding_box()
        assert box["x"] <= word["x"] and box["width"] < word["width"] + 20
        assert box["height"] > 1.5 * word["height"]


def test_it_fits_a_phone(page, client):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(str(client.base_url))
    say(page, "fly to Oslo tomorrow", "x" * 80, "Porto")
    expect(page.locator(f"{SENT} .intent")).to_have_count(3)
    widths = page.locator("html, #log").evaluate_all("all => all.map(each => each.scrollWidth)")
    assert max(widths) <= 320
    expect(page.locator("#text")).to_be_in_viewport(ratio=1)
    expect(page.locator(SENT).last).to_be_in_viewport(ratio=0.99)


def test_a_mounted_page_asks_for_the_token_and_offers_each_bot(page, serve, travel):
    app = create_app({"travel": travel, "strict #1": Model(travel.engine(), 1.0)}, token="s3cret")
    page.goto(f"{serve(Starlette(routes=[Mount('/nlu', app)])).base_url}/nlu")
    expect(page.locator("#error")).to_contain_text("needs its token")
    page.fill("#token", "żle")
    expect(page.locator("#error")).to_contain_text("not this server's token")
    page.fill("#token", "s3cret")
    page.fill("#text", "hey")
    expect(page.locator(".intent")).to_have_text("greet")
    page.select_option("#bot", "strict #1")
    expect(page.locator(".intent")).to_have_text("None")
