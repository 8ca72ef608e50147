"""Who may use the dashboard's server, and how one browser is told from another.

Every account of a machine can connect to its loopback address. Linux lists the owner of each socket, so
there a connection from another account can be refused with no login.
"""

import os
import secrets
import sys
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

Endpoint = tuple[str, int]
"""An address and a port."""

COOKIE = "harness-desk"
ROOT = 0
SOCKET_TABLES = Path("/proc/net")
READINGS = 3
"""A table of sockets can skip a line if it changes while it is read, so it is read up to this often."""
REFUSAL = "This dashboard belongs to another account. Its owner can let you in: harness dashboard --share\n"


def owner_only(app: ASGIApp) -> ASGIApp:
    """Wrap an app so that it refuses whatever is known to come from an account other than ours or root."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        # Streamlit's own scripts are no secret, and a page loads a hundred of them.
        is_private = scope["type"] != "lifespan" and not scope["path"].startswith("/static/")
        account = account_of(scope["client"], scope["server"]) if is_private else None
        if account is None or account in (ROOT, os.geteuid()):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse(REFUSAL, status_code=403)(scope, receive, send)

    return guarded


def account_of(client: Endpoint, server: Endpoint) -> int | None:
    """Return the id of the account that holds the client's end of an IPv4 connection, if it is known."""
    # An IPv6 socket can reach an IPv4 address too, and is then listed in the other table.
    for table, prefix in [("tcp", ""), ("tcp6", "::ffff:")] * READINGS:
        ends = [_as_listed(ip_address(prefix + address), port) for address, port in (client, server)]
        with suppress(OSError), (SOCKET_TABLES / table).open() as lines:
            for line in lines:
                _, local, remote, _, _, _, _, account, *_ = line.split()
                if [local, remote] == ends:
                    return int(account)
    return None


def _as_listed(address: IPv4Address | IPv6Address, port: int) -> str:
    """Return an endpoint as Linux lists it: in hexadecimal, with each four bytes in the machine's order."""
    words = (address.packed[start : start + 4] for start in range(0, len(address.packed), 4))
    return "".join(f"{int.from_bytes(word, sys.byteorder):08X}" for word in words) + f":{port:04X}"


def with_cookie(app: ASGIApp) -> ASGIApp:
    """Wrap an app so that it gives each new browser a random name, under which its work is kept."""

    async def naming(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{COOKIE}={secrets.token_urlsafe()}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        is_new = scope["type"] == "http" and COOKIE not in HTTPConnection(scope).cookies
        await app(scope, receive, send_with_cookie if is_new else send)

    return naming
