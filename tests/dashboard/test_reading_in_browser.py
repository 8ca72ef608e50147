"""A reader's place in a long document, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

import harness
from tests.support.browser import CHROMIUM, browsing, pick, serving, settle

pytestmark = [pytest.mark.xdist_group("browser"), pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]


def write(path, chains):
    lines = [{"doc_key": id, "sentences": [["w"] * 20] * 150, "clusters": chains[id]} for id in chains]
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def test_a_pinned_chain_is_stepped_through_across_parts_back_and_a_reload(tmp_path):
    whole = [[[0, 2], [900, 900], [2500, 2500]], [[1, 1], [5, 5]]]
    key = write(tmp_path / "key.jsonl", {"a": whole, "b": whole})
    one = write(tmp_path / "one.jsonl", {"a": whole[:1], "b": whole})
    two = write(tmp_path / "two.jsonl", {"a": whole, "b": whole[:1]})
    harness.run_from_files(key, {"one": one, "two": two}).save(harness.Store(tmp_path / "home"))

    def is_at(sentence):
        expect(page.locator(".focus th")).to_have_text(str(sentence))
        expect(page.locator(".pinned.current").first).to_be_in_viewport()
        expect(page.locator(".chains thead th").last).to_be_in_viewport()
        expect(page.get_by_role("button", name="Next")).to_be_in_viewport()

    def fill_of(chain):
        mention = page.locator(f".entity-{chain}").first
        return mention.evaluate("span => getComputedStyle(span).getPropertyValue('--fill')")

    with serving(tmp_path, HARNESS_HOME=str(tmp_path / "home")) as (_, url), browsing() as page:
        page.goto(f"{url}/documents?system=one&document=a")
        settle(page, ".answer", "its lowest of 2")
        page.locator(".entity-2 > .word").first.hover()
        assert (fill_of(1), fill_of(2)) == ("20%", "55%")

        pick(page, "Pin and step through", "Chain 1")
        is_at(1)
        for sentence in (46, 126):
            page.get_by_role("button", name="Next").click()
            is_at(sentence)
        page.wait_for_url("**step=3**")
        page.go_back()
        is_at(46)
        page.reload()
        is_at(46)

        pick(page, "System", "two")
        page.wait_for_url("**document=b**")
        settle(page, ".answer", "its lowest of 2")
