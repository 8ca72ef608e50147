"""The two places that announce a credential: a setting's name, and the login of a URL."""

from urllib.parse import urlsplit

_CREDENTIAL_WORDS = frozenset(
    ["apikey", "auth", "credentials", "key", "passphrase", "passwd", "password", "pin", "secret", "token"]
)


def is_credential(name: str) -> bool:
    """Return whether a setting's name ends in a word for a credential, as `api_key` does."""
    return name.lower().rpartition("_")[2] in _CREDENTIAL_WORDS


def without_login(address: str) -> str:
    """Return a URL without its user and password. Other text is returned as it is."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return address
    if "@" not in parts.netloc:
        return address
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
