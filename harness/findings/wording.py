"""Small pieces of English that the findings' sentences and the reports share."""


def counted(number: int, noun: str) -> str:
    """Return a number with a noun whose plural is regular, such as "1 link" or "1,200 links"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
