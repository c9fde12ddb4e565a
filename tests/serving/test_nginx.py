"""The server behind a real nginx, under a path, with the settings that docs/serving.md gives."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from intentrec.serving import create_app

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
DOCS = Path(__file__).parents[2] / "docs" / "serving.md"
TOKEN = {"Authorization": "Bearer s3cret"}

pytestmark = pytest.mark.skipif(not NGINX, reason="needs nginx (apt-get install nginx)")


@pytest.fixture
def proxy(serve, start, tmp_path):
    def put_before(app):
        (location,) = re.findall(r"```nginx\n(.*?)```", DOCS.read_text(encoding="utf-8"), re.DOTALL)
        location = location.replace("127.0.0.1:5005", serve(app).base_url.netloc.decode())
        scratch = "".join(
            f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )

        def command(port):
            site = f"server {{ listen 127.0.0.1:{port}; {location} location = /up {{ return 204; }} }}"
            alone = "daemon off; master_process off; pid pid; events {}"
            (tmp_path / "nginx.conf").write_text(f"{alone} http {{ access_log off; {scratch} {site} }}")
            return [NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]

        return start(command, "/up")

    return put_before


def test_every_route_answers_under_the_path(proxy, travel):
    client, hello = proxy(create_app({"a b": travel}, token="s3cret")), {"text": "hello"}
    assert client.post("/nlu/parse", json=hello).status_code == 401
    assert client.post("/nlu/bots/a b/parse", json=hello, headers=TOKEN).json()["intent"] == "greet"
    assert (
        client.post("/nlu/model/parse", json=hello | {"token": "s3cret"}).json()["intent"]["name"] == "greet"
    )
    assert "location" not in client.post("/nlu/parse/", json=hello, headers=TOKEN).headers
    described = client.get("/nlu/openapi.json")
    assert described.url.join(described.json()["servers"][0]["url"]).path == "/nlu/"


def test_the_proxy_does_not_pass_for_this_machine(proxy, travel):
    client = proxy(create_app(travel))
    assert (
        client.post("/nlu/parse", json={"text": "hello"}, headers={"Host": "bots.example"}).status_code == 403
    )


def test_the_playground_works_under_the_path(proxy, travel, page):
    page.goto(f"{proxy(create_app(travel, token='s3cret')).base_url}/nlu")
    page.fill("#token", "s3cret")
    page.focus("#text")
    page.keyboard.type("fly to Oslo\nPorto\n")
    expect(page.locator("#turns .turn").last.locator("mark[data-slot=origin]")).to_have_text("Porto")
