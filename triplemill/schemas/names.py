"""The one way in which names are compared."""

import unicodedata


def fold(name: str) -> str:
    """The name without differences of case, width, Unicode form or spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
