"""Keeping credentials out of messages, reports and stored files.

Users type passwords and tokens into systems' settings, URLs and command lines, and our output may end up in
a public log. These functions say how much of such text may be repeated.
"""

import os
import re
import shutil
from contextlib import suppress
from typing import Any

from harness.storage.addresses import without_login

_CREDENTIAL_WORDS = frozenset(
    {"apikey", "auth", "authorization", "credentials", "key", "pin", "secret", "token"}
    | {"passphrase", "passwd", "password"}
)
_QUERY_FIELD = re.compile(r"(?<=[?&])([\w-]+)=[^&#\s]*")


def is_credential(name: str) -> bool:
    """Return whether a setting's name ends in a word for a credential, as `api_key` and `apiKey` do."""
    words = re.split(r"[-_]|(?<=[a-z0-9])(?=[A-Z])", name)
    return words[-1].lower() in _CREDENTIAL_WORDS


def without_secrets(value: Any) -> Any:
    """Return JSON-like data without the entries, logins and query fields that are credentials.

    >>> without_secrets({"url": "http://me:pw@localhost/v1?key=abc&v=2", "Authorization": "Bearer abc"})
    {'url': 'http://localhost/v1?key=&v=2', 'Authorization': None}
    """
    if isinstance(value, dict):
        return {name: None if is_credential(name) else without_secrets(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(without_secrets, value))
    if isinstance(value, str):
        return _QUERY_FIELD.sub(
            lambda field: f"{field[1]}=" if is_credential(field[1]) else field[0], without_login(value)
        )
    return value


def first_word(typed: str) -> str:
    """Return as much of a mistyped system as an error may repeat, since arguments or a URL may follow."""
    word = re.split(r"[^\w.~/\\-]", typed, maxsplit=1)[0]
    return typed if word == typed else f"{word}..."


def may_repeat(name: str, text: str) -> bool:
    """Return whether a report may repeat a typed value, given the name of its setting or option.

    It may if the value is a number, a truth value, none, a file of the project or a program.
    """
    if is_credential(name):
        return False
    with suppress(ValueError):
        float(text)
        return True
    if text.lower() in ("true", "false", "none"):
        return True
    return not os.path.isabs(text) and (os.path.exists(text) or shutil.which(text) is not None)
