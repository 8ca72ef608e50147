"""Taking credentials out from inside a setting, such as a dictionary of headers or a server's address."""

import re
from typing import Any

from harness.runs.credentials import is_credential
from harness.storage.addresses import without_login

_QUERY_FIELD = re.compile(r"(?<=[?&])([\w-]+)=[^&#\s]*")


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
