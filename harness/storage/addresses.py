"""The addresses of servers, in the form in which a message or a file may hold them."""

from urllib.parse import urlsplit


def without_login(address: str) -> str:
    """Return a URL without its user and password. Other text is returned as it is."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return address
    if "@" not in parts.netloc:
        return address
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
