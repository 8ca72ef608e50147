"""The dashboard as a user meets it. One server and one browser serve all of these, in this order or any."""

import csv
import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from importlib.util import find_spec
from shutil import copytree
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from harness.reports.html.report import render
from harness.runs.store import Store
from tests.support.browser import CHARTS, CHROMIUM, PATIENCE, browsing, go, pick, relay, serving, settle
from tests.support.runs import MARKUP, conll, with_markup

pytestmark = pytest.mark.xdist_group("browser")

CHART_COUNTS = {
    "Overview": 1,
    "Pronouns": 3,
    "Decoders": 3,
    "Errors": 2,
    "Documents": 0,
    "Patterns": 2,
    "History": 1,
    "Score files": 0,
    "Resolve text": 0,
}
CONFIG = """
server.address = "127.0.0.2"
server.baseUrlPath = "elsewhere"
browser.gatherUsageStats = true
theme.font = "Planted:http://127.0.0.1/planted.css"
"""


@pytest.fixture(scope="module")
def store(evaluated, tmp_path_factory):
    """Beside the sample's run, one full of markup and a damaged one."""
    store = Store(copytree(evaluated[0].root, tmp_path_factory.mktemp("browser") / "home"))
    with_markup(store, evaluated[1])
    (store.root / "runs" / "cut-short").mkdir()
    (store.root / "runs" / "cut-short" / "run.json").write_text('{"format": 1, "id"')
    return store


@pytest.fixture(scope="module")
def url(require, store):
    """It starts in a folder with modules named like ours, and with Streamlit settings that must not apply."""
    require(CHROMIUM, "needs Chromium on the PATH")
    folder = store.root.parent
    for name in ("scorers.py", "systems/__init__.py", "dashboard/__init__.py", ".streamlit/config.toml"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(
            CONFIG if name.endswith(".toml") else "raise SystemExit('the wrong module')"
        )
    settings = {"STREAMLIT_SERVER_BASE_URL_PATH": "other", "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "true"}
    with serving(folder, HARNESS_HOME=str(store.root), **settings) as (server, url):
        yield url
        server.send_signal(signal.SIGINT)
        assert server.wait(PATIENCE) == 0
        assert "Traceback" not in (folder / "server.log").read_text()


@pytest.fixture(scope="module")
def browser(url):
    with browsing() as page:
        yield page


@pytest.fixture
def page(browser, url):
    """After each test, every request must have gone to the dashboard, and none for a planted address."""
    requested = []

    def note(request):
        requested.append(request.url)

    for event in ("request", "websocket"):
        browser.on(event, note)
    yield browser
    for event in ("request", "websocket"):
        browser.remove_listener(event, note)
    parts = [
        urlsplit(address) for address in requested if not address.startswith(("data:", "blob:", "file:"))
    ]
    assert {part.netloc for part in parts} <= {urlsplit(url).netloc}
    assert [part.path for part in parts if "planted" in part.path] == []


def visit(page, address):
    page.goto(address)
    settle(page)


def parameters(page):
    return {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}


def downloaded(page):
    """Return the rows of the first CSV file. A key presses its button, which a click misses if it moves."""
    button = page.get_by_role("button", name="Download CSV").first
    expect(button).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        button.press("Enter")
    return list(csv.reader(download.value.path().read_text().splitlines()))


def upload(page, place, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("input[type=file]").nth(place).set_input_files(file)


def test_every_page_opens_with_its_charts_drawn(page, url):
    visit(page, f"{url}/overview")
    expect(page.locator(".notice.warning").first).to_contain_text("cut-short")
    for title, count in CHART_COUNTS.items():
        go(page, title)
        expect(page.locator(CHARTS)).to_have_count(count)
        for chart in page.locator(CHARTS).all():
            expect(chart.locator(".role-mark > *").nth(2)).to_be_attached()


def test_filters_change_the_scores_and_follow_in_the_url(page, url, evaluated):
    run = evaluated[1]
    visit(page, url)
    genre, scores = run.genres[0], run.scores("greedy")
    expect(page.locator(".results").first).to_contain_text(f"greedy{scores.headline('conll'):.2f}")
    pick(page, "Genre", genre)
    expect(page.locator(".results").first).to_contain_text(
        f"greedy{scores.by('genre')[genre]['conll']['f1']:.2f}"
    )
    settle(page)  # The download and the URL are those of the last view until the whole page is drawn.
    assert downloaded(page)[1][-2:] == [run.id, f"genre:{genre}"]
    go(page, "Documents")
    page.wait_for_url(lambda _: {"run", "genre", "system", "document"} <= parameters(page).keys())
    found = parameters(page)
    assert (found["run"], found["genre"]) == ("latest", genre)
    assert run.genres[run.documents.index(found["document"])] == genre
    pick(page, "Compare with", "hobbs")
    page.wait_for_url(lambda _: parameters(page).get("against") == "hobbs")
    settle(page, ".chains thead", "hobbs")
    page.go_back()
    settle(page, ".chains thead", "Key")
    page.reload()
    settle(page, ".facts", genre)
    page.go_back()
    settle(page, "h1", "Overview")
    expect(page.locator(".facts")).to_contain_text(genre)
    page.go_back()
    expect(page.locator(".facts")).not_to_contain_text("Genre")


def test_a_forwarded_port_works(browser, url):
    with relay(urlsplit(url).port) as forwarded:
        visit(browser, forwarded)
        expect(browser.locator(".results").first).to_contain_text("greedy")
        browser.goto("about:blank")


@pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="only root can act as another account"
)
def test_another_account_is_refused_unless_the_dashboard_is_shared(url, tmp_path):
    def status(account, request, url=url):
        # The client gives up root only after Python has started, since its files may be root's alone.
        client = f"""
import os, socket
socket.getaddrinfo("127.0.0.1", 0)
os.setuid({account})
connection = socket.create_connection(("127.0.0.1", {urlsplit(url).port}))
connection.sendall({request!r}.encode())
print(connection.recv(12).split()[1].decode())
"""
        return int(subprocess.check_output([sys.executable, "-c", client], timeout=PATIENCE))

    page = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"
    proxied = page.replace("Host", "X-Forwarded-For: 127.0.0.2\r\nHost")
    session = (
        "GET /_stcore/stream HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n"
    )
    assert [status(0, request) for request in (page, proxied, session)] == [200, 200, 101]
    assert [status(4321, request) for request in (page, proxied, session)] == [403, 403, 403]
    with serving(tmp_path, "--share") as (_, shared):
        assert [status(4321, request, shared) for request in (page, session)] == [200, 101]


def test_a_session_under_another_host_name_is_refused(url):
    def status(host):
        upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        headers = upgrade | {"Sec-WebSocket-Key": "A" * 22 + "==", "Host": host}
        with closing(HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE)) as connection:
            connection.request("GET", "/_stcore/stream", headers=headers)
            return connection.getresponse().status

    assert (status("localhost"), status("elsewhere.invalid")) == (101, 403)


def test_a_bar_leads_to_its_examples_and_one_of_those_to_its_sentence(page, url):
    visit(page, f"{url}/errors?system=greedy&by=kind")
    page.locator(f"{CHARTS} path[aria-label*='Divided entity']").click()
    settle(page, ".examples", "should join")
    page.wait_for_url(lambda _: parameters(page).get("error") == "Divided entity")
    expect(page.locator(".examples li").first).to_be_in_viewport(ratio=1)
    page.locator(f"{CHARTS} path[aria-label*='Wrong links: pronoun']").click()
    settle(page, ".examples", "is wrongly linked to")
    for bar, words in (("Divided entity", "should join"), ("Wrong links: pronoun", "is wrongly linked to")):
        page.locator(f"{CHARTS} path[aria-label*='{bar}']").click()  # each bar answers a second time too
        settle(page, ".examples", words)
    example = page.locator(".examples li").first
    expect(example).to_be_in_viewport(ratio=1)
    pronoun = example.locator("mark").last.inner_text()
    example.get_by_role("link").click()
    settle(page, "h1", "Documents")
    expect(page.locator(".chains thead")).to_have_text("Keygreedy")
    expect(page.locator(".focus td").last.locator(".wrong", has_text=pronoun).first).to_be_in_viewport()


def test_a_bad_upload_gets_the_commands_message_and_a_good_one_every_view(
    page, url, cli, tmp_path, monkeypatch
):
    files = {
        "key.conll": conll(("d", "(1) (1) (1) (2) (2)"), word="<i>"),
        "bad.conll": conll(("d", "(1 - - - -"), word="<i>"),
        "![a](planted.png).conll": conll(("d", "(1) (1) (2) (2) (2)"), word="<i>"),
    }
    monkeypatch.chdir(tmp_path)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    key, bad, good = files
    visit(page, f"{url}/score-files")
    upload(page, 0, key, files[key])
    upload(page, 1, bad, files[bad])
    expect(page.locator(".notice.error")).to_contain_text(
        cli("score", key, bad).stderr.removeprefix("Error: ")
    )

    upload(page, 1, good, files[good])
    settle(page, ".results", good)
    upload(page, 1, bad, files[key])
    settle(page, ".results", bad)
    expect(page.locator(".notice.error")).to_have_count(0)
    page.get_by_role("button", name="Remove", exact=True).last.click()
    expect(page.locator(".upload")).to_have_text([key, good])
    page.reload()
    settle(page, ".answer", f"{good} scores")
    expect(page.locator(".results").nth(1)).to_contain_text("MUC66.6766.6766.67")
    page.get_by_test_id("stPageLink").get_by_text("Documents").click()
    settle(page, ".chains", "<i>2")
    expect(page.locator(".chains .wrong")).to_have_count(2)
    page.go_back()
    settle(page, ".answer", f"{good} scores")
    go(page, "Decoders")
    expect(page.locator(".notice", has_text="no pairwise system")).to_be_visible()
    go(page, "Patterns")
    expect(page.locator(".notice", has_text="explains its choices")).to_be_visible()


def test_markup_in_names_and_words_stays_text(page, url):
    visit(page, f"{url}/?run=markup")
    assert downloaded(page)[1][0].endswith(MARKUP)
    page.locator(f"{CHARTS} .mark-rect path").first.hover(position={"x": 5, "y": 3})
    expect(page.locator("#vg-tooltip-element")).to_contain_text(MARKUP)
    for title in list(CHART_COUNTS)[:7]:
        go(page, title)
        expect(page.locator(".facts")).to_contain_text(MARKUP)
        expect(page.locator("img[src*=planted], .katex")).to_have_count(0)
        if title == "Documents":
            expect(page.locator(".chains .mention").first).to_contain_text(MARKUP)
            page.get_by_text("Scores of all documents").click()
            assert all(row[1].startswith(f"'{MARKUP}") for row in downloaded(page)[1:])
    expect(page.locator(".answer")).to_contain_text("no earlier run")  # its systems have other names


def test_pasted_text_is_resolved(page, url, require):
    require(find_spec("en_core_web_sm"), "needs spaCy and its model")
    visit(page, f"{url}/resolve-text")
    text = "Marta found a map. She kept it in her <b>bag</b>."
    page.get_by_role("textbox").fill(text)
    page.get_by_role("button", name="Resolve", exact=True).click()
    go(page, "Score files")
    page.go_back()
    settle(page, ".results", "Marta | She")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download JSON", exact=True).click()
    first = json.loads(download.value.path().read_text())["chains"][0]["mentions"][0]
    assert first == {"text": "Marta", "start": 0, "end": 5}
    expect(page.locator(".chains")).to_contain_text("<b")
    page.get_by_role("textbox").fill("A draft")
    go(page, "Score files")
    page.reload()
    go(page, "Resolve text")
    expect(page.get_by_role("textbox")).to_have_value("A draft")


def test_the_report_needs_no_network_and_keeps_markup_as_text(page, store, tmp_path):
    (tmp_path / "report.html").write_text(render(store.load("markup"), store), encoding="utf-8")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("h1")).to_contain_text(MARKUP)
    expect(page.locator("svg.marks")).to_have_count(12)
    expect(page.locator("script, img, link")).to_have_count(0)
