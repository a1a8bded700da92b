"""Bytes to text, and text as it was written before it was saved or laid out."""

import re
from collections.abc import Container
from functools import cache

from triplemill.schemas.errors import InputError

# EUC-KR is CP949 without its rare syllables, which English in Windows-1252 can pass for.
ENCODINGS = ("utf-8", "euc-kr", "windows-1252", "cp949")
NOT_UTF8 = re.compile("[\udc80-\udcff]")
SAVE_AS_UTF8 = "It is not UTF-8 text. Save it as UTF-8 and run again."
# A form feed stands where a page ends.
BROKEN_WORD = re.compile(r"(?<!\w)(\w{1,50})([-\u2010\xad])[ \t]*\n[ \t]*(\f*)(?=(\w{1,50}))")
COMPOUND_END = re.compile("born|wide|class|like|made|built|known|(?:..+(?:ed|ing))")


def decode(content: bytes) -> str:
    from bs4 import UnicodeDammit  # Slow to import, as are the libraries of all the readers.

    text = UnicodeDammit(content, user_encodings=ENCODINGS).unicode_markup
    if text is None or "\0" in text:
        raise InputError("It is not text, or UTF-16 without its mark. Save it as UTF-8.")
    return text


def clean(text: str) -> str:
    """In NFC, with plain line ends, and with the words that a line end broke made whole."""
    import ftfy

    text = ftfy.fix_text(text, unescape_html=False, uncurl_quotes=False, fix_character_width=False)
    if BROKEN_WORD.search(text):
        unbroken = BROKEN_WORD.sub(r"\1_", text).lower()
        own = {*re.findall(r"\w+", unbroken), *re.findall(r"\b(?=(\w+-\w+))", unbroken)}
        text = BROKEN_WORD.sub(lambda broken: _mended(broken, own), text)
    return text.replace("\xad", "")


def _mended(broken: re.Match[str], own_words: Container[str]) -> str:
    head, hyphen, page_ends, tail = broken.groups()
    if hyphen != "\xad" and tail in ("and", "or") and f"{head}{tail}".lower() not in _dictionary():
        return broken.group()  # As in "pre- and post-war".
    return head + (hyphen if _is_compound(head, tail, own_words) else "") + page_ends


def _is_compound(head: str, tail: str, own_words: Container[str]) -> bool:
    """Whether the hyphen belongs to the word, as in "Polish-born"."""
    first, second = head.lower(), tail.lower()
    if not (head + tail).isalpha() or f"{first}-{second}" in own_words:
        return True
    if first + second in own_words:
        return False
    if tail[0].isupper() and not (head + tail).isupper():
        return True
    if first + second in _dictionary() or min(len(head), len(tail)) < 2:
        return False
    if head[0].isupper():  # Names are often two words run together: "Black-well".
        return len(tail) > 3 and second in _dictionary() and bool(COMPOUND_END.fullmatch(second))
    return first in _dictionary() and second in _dictionary()


@cache
def _dictionary() -> Container[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker().word_frequency.dictionary)
