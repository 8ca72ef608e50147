"""Helpers that start the real dashboard command, and look at its pages in a real browser."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from select import select
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread

from playwright.sync_api import expect, sync_playwright

PATIENCE = 120
"""In seconds: long enough for a crowded machine."""
HARNESS = Path(sys.executable).with_name("harness")
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
LAPTOP = {"width": 1366, "height": 768}
CHARTS = "[data-testid=stVegaLiteChart]"
_SETTLED = f"""() => document.querySelector("[data-test-script-state=notRunning]")
    && !document.querySelector("[data-stale=true], [data-testid=stSkeleton]")
    && [...document.querySelectorAll("{CHARTS}")].every(chart => chart.querySelector("svg.marks"))"""

expect.set_options(timeout=1000 * PATIENCE)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as held:
        return held.getsockname()[1]


@contextmanager
def serving(folder, *options, **environment):
    """Start `harness dashboard` in `folder`, and yield its process and its URL."""
    port = free_port()
    with open(folder / "server.log", "w") as log:
        server = subprocess.Popen(
            [HARNESS, "dashboard", "--port", str(port), *options],
            cwd=folder,
            env=os.environ | environment,
            stdout=log,
            stderr=log,
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while f":{port}" not in (output := (folder / "server.log").read_text()):
            assert server.poll() is None and time.monotonic() < deadline, output
            time.sleep(0.1)
        yield server, f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


@contextmanager
def relay(port):
    """Forward another port of this machine to this one, as `ssh -L` does, and yield its URL."""

    class Forward(BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as server, suppress(OSError):
                other = {self.request: server, server: self.request}
                while True:
                    for ready in select(list(other), [], [])[0]:
                        if not (data := ready.recv(2**16)):
                            return
                        other[ready].sendall(data)

    with ThreadingTCPServer(("127.0.0.1", 0), Forward) as listener:
        listener.daemon_threads = True
        Thread(target=listener.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{listener.server_address[1]}"
        finally:
            listener.shutdown()


@contextmanager
def browsing(**options):
    """Yield a page of a headless Chromium that can reach only this machine."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET, timeout=1000 * PATIENCE)
        page = browser.new_page(**{"viewport": LAPTOP} | options)
        page.set_default_timeout(1000 * PATIENCE)
        yield page
        browser.close()


def settle(page, selector="h1", text=""):
    """Wait until an element has this text, and the page is whole, with its charts drawn."""
    page.locator(selector).filter(has_text=text).or_(page.get_by_test_id("stException")).first.wait_for()
    page.wait_for_function(_SETTLED)
    assert page.get_by_test_id("stException").all_inner_texts() == []


def go(page, title):
    """Open a page from the sidebar, and wait until it is drawn."""
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    settle(page, "h1", title)


def pick(page, label, option):
    """Choose the first option that has this text, in the select box with this label."""
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    page.get_by_role("option").filter(has_text=option).first.click()
    page.keyboard.press("Escape")
