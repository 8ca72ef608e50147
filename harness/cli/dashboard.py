"""`harness dashboard` serves the Streamlit pages to the account that runs it, on this machine alone."""

import os
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from pkgutil import iter_modules

import click

from corefio import InputError
from harness.storage.folders import package_folder

ADDRESS = "127.0.0.1"
SCRIPT = package_folder("harness.dashboard") / "app.py"
STREAMLIT_OPTIONS = {
    "server.address": ADDRESS,
    "server.headless": True,
    "server.fileWatcherType": "none",
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "viewer",
    "client.showErrorLinks": False,
    "client.disableDataExport": True,  # Streamlit's own CSV files leave formulas as they are
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,  # it would walk the cached documents after every click
    "logger.level": "warning",
    "theme.baseFontSize": 15,
    "theme.light.primaryColor": "#0072B2",
    "theme.dark.primaryColor": "#3D9BD6",
}
LOCAL_NAMES = (ADDRESS, "localhost")
"""The server answers to these host names only, so a site that points its name at this machine is refused."""


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8501, show_default=True)
@click.option("--share", is_flag=True, help="Let in every account of this machine, and not only yours.")
def command(port: int, share: bool) -> None:
    """Browse the stored runs, score uploaded files and resolve pasted text. Only this machine can connect."""
    check_free(port)
    isolate_streamlit()
    from starlette.middleware import Middleware
    from streamlit import App

    from harness.cli.shared.visitors import owner_only, with_cookie

    _warm_up()
    # Otherwise the server would take a client's address from a header, in place of the connection's own.
    os.environ["FORWARDED_ALLOW_IPS"] = ""
    # The server stops on these signals and raises them again. An orderly exit deletes the uploads.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    wrappers = [with_cookie] if share else [owner_only, with_cookie]
    options = STREAMLIT_OPTIONS | {"server.port": port, "server.allowedHosts": list(LOCAL_NAMES)}
    App(SCRIPT, middleware=[Middleware(wrapper) for wrapper in wrappers]).run(config=options)


def _warm_up() -> None:
    """Import the pages and rank the newest run now, so that the first visit does not wait."""
    from harness.reports.panels import overview
    from harness.reports.panels.cache import listing, open_run
    from harness.reports.panels.selection import Selection
    from harness.runs.store import Store

    for page in iter_modules([SCRIPT.with_name("views")]):
        import_module(f"harness.dashboard.views.{page.name}")
    runs, _ = listing(Store())
    if not runs:
        return
    with suppress(InputError):  # The page will say what is wrong with the run.
        selection = Selection(open_run(Store(), runs[0].id))
        if metrics := overview.ranking_metrics(selection):
            overview.panels(selection, metrics[0])


def check_free(port: int) -> None:
    """Raise an InputError that says why, if a server cannot listen on this port."""
    try:
        socket.create_server((ADDRESS, port)).close()
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise InputError(f"port {port} cannot be used: {reason}", "choose another with --port") from error


def isolate_streamlit() -> None:
    """Turn off two things for which Streamlit has no option, by replacing its functions.

    The user's configuration files and variables are meant for other apps, and can name remote themes and
    fonts. And whenever a page of another origin calls, Streamlit asks a web service for this machine's public
    address. The functions are not public, which is why the project caps Streamlit's version.
    """
    for name in [name for name in os.environ if name.startswith("STREAMLIT_")]:
        del os.environ[name]
    from streamlit import config, net_util

    config.get_config_files = lambda file_name: []
    net_util.get_internal_ip = net_util.get_external_ip = lambda: None  # type: ignore[assignment]
