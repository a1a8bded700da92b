"""Tells English from Korean, and refuses any other language."""

from functools import cache
from typing import Any
from unicodedata import normalize

import regex

from triplemill.schemas.errors import InputError

LEAST_LATIN_SHARE = 0.4
# Common in English, and not words of its neighbours.
ENGLISH_WORDS = regex.compile(
    r"\b(?:the|and|with|from|that|which|this|his|she|were|been|have|they|who|born|(?:is|was) an?)\b"
)
LEAST_ENGLISH_SHARE = 0.04
LEAST_WORDS = 3
SAMPLED_WORDS = 2_000
LETTERS_PER_SYLLABLE = 3
LEAST_HANGUL_SHARE = 0.25
"""Of the letters that are not Latin. Older Korean writes most nouns in Chinese characters."""
MISREAD = regex.compile(r"[\xa1-\xff]{3,}")
MOST_MISREAD = 0.2
GIVE_OURS = "and the heads read English and Korean. Give text in one of these."


def language_of(text: str) -> str:
    """The one that most of the text is in: "en" or "ko"."""
    if len(MISREAD.sub("", text)) < (1 - MOST_MISREAD) * len(text):
        raise InputError(
            "The text is garbled, as when Korean in CP949 or another script is read as "
            "Windows-1252. Save it as UTF-8."
        )
    letters = regex.sub(r"\P{L}+", "", normalize("NFC", text))
    latin, hangul = (
        len(regex.sub(rf"\P{{{script}}}+", "", letters)) for script in ("Latin", "Hangul")
    )
    others = len(letters) - latin
    if hangul * LETTERS_PER_SYLLABLE > latin and hangul >= LEAST_HANGUL_SHARE * others:
        return "ko"
    if latin < LEAST_LATIN_SHARE * len(letters):
        raise InputError(f"The text is in neither Latin script nor Hangul, {GIVE_OURS}")
    _require_english(text)
    return "en"


def _require_english(text: str) -> None:
    # Names say nothing of the language around them.
    words = [word for word in regex.findall(r"[\p{Latin}\p{M}]+", text) if not word.istitle()]
    words = [word.lower() for word in words]
    english = len(ENGLISH_WORDS.findall(" ".join(words)))
    if len(words) < LEAST_WORDS or english >= LEAST_ENGLISH_SHARE * len(words):
        return
    sample = " ".join(words[:: len(words) // SAMPLED_WORDS + 1])
    (language, probability), *others = _identifier().rank(sample)
    if language != "en" and probability > 0.5 and dict(others)["en"] < 0.005:
        raise InputError(f"The text is in another language ({language}), {GIVE_OURS}")


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # Slow, and seldom needed.

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
