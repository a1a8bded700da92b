"""The ways in which names are compared."""

import tomllib
import unicodedata
from functools import lru_cache
from importlib.resources import files

import regex

# Unicode does not decompose these into a letter and an accent.
STROKED_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "&": " and "}  # noqa: RUF001
)
LATIN_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{M}+")
INSIDE_WORDS = regex.compile(r"['\u2019]|(?<=\b\p{L})\.(?=\p{L}\b)")
POSSESSIVE = regex.compile(r"(?<=\S) ?['\u2019]s?$")
WORD = regex.compile(r"\w+[+#]*")
LEGAL_FORM = regex.compile(
    r"(?: (?:and )?(?:ltd|limited|inc|incorporated|corp|corporation|co|company|llc|llp|lp|plc|pty"
    r"|pte|pvt|gmbh|ag|kg|se|sa|sarl|spa|srl|nv|bv|ab|asa|oy|oyj|kk|bhd))+$"
)
KOREAN_FORM = regex.compile(r"\(주\)|주식회사|유한회사|(?<=..)(?:특별자치시|특별시|광역시)$")
REMEMBERED_NAMES = 20_000
LONGEST_REMEMBERED = 500
MINOR_WORDS = frozenset("a an and at de for in of on the to".split())  # noqa: SIM905
NATIONALITIES: dict[str, str] = tomllib.loads(
    files(__package__).joinpath("nationalities.toml").read_text("utf-8")
)


def tidy(written: str) -> str:
    """As it is shown: in NFC, on one line."""
    return " ".join(unicodedata.normalize("NFC", written).split())


def fold(name: str) -> str:
    """The name without differences of case, width, Unicode form or spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def plain(name: str) -> str:
    """Folded, and without accents, punctuation or a leading "the". "U.S." becomes "us"."""
    return _plain(name) if len(name) > LONGEST_REMEMBERED else _remembered_plain(name)


def _plain(name: str) -> str:
    bare = LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", fold(name)))
    joined = INSIDE_WORDS.sub("", unicodedata.normalize("NFC", bare).translate(STROKED_LETTERS))
    return " ".join(WORD.findall(joined)).removeprefix("the ") or fold(name)


_remembered_plain = lru_cache(maxsize=REMEMBERED_NAMES)(_plain)


def country_of(plain_name: str) -> str | None:
    """If it is a nationality, as "kenyan" or "kenyans"."""
    return NATIONALITIES.get(plain_name) or NATIONALITIES.get(plain_name.removesuffix("s"))


def without_legal_form(plain_name: str) -> str:
    return LEGAL_FORM.sub("", plain_name)


def without_korean_form(name: str) -> str:
    """Without "(주)", which is "Ltd", and without the rank of a great city, as in "서울특별시"."""
    return KOREAN_FORM.sub("", name).strip() or name


def without_possessive(name: str) -> str:
    return POSSESSIVE.sub("", name.strip())


@lru_cache(maxsize=REMEMBERED_NAMES)
def initials(plain_name: str) -> str:
    """Empty for a name of one word."""
    letters = "".join(word[0] for word in plain_name.split() if word not in MINOR_WORDS)
    return letters if len(letters) > 1 else ""
