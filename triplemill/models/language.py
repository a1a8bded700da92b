"""Refuses text in a language that the heads do not read."""

from functools import cache
from typing import Any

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
GIVE_ENGLISH = "and the heads read English. Give English text."


def require_english(text: str) -> None:
    latin = len(regex.sub(r"\P{Latin}+", "", text))
    if latin < LEAST_LATIN_SHARE * len(regex.sub(r"\P{L}+", "", text)):
        raise InputError(f"The text is not in Latin script, {GIVE_ENGLISH}")
    # Names say nothing of the language around them.
    words = [word for word in regex.findall(r"[\p{Latin}\p{M}]+", text) if not word.istitle()]
    words = [word.lower() for word in words]
    english = len(ENGLISH_WORDS.findall(" ".join(words)))
    if len(words) < LEAST_WORDS or english >= LEAST_ENGLISH_SHARE * len(words):
        return
    sample = " ".join(words[:: len(words) // SAMPLED_WORDS + 1])
    (language, probability), *others = _identifier().rank(sample)
    if language != "en" and probability > 0.5 and dict(others)["en"] < 0.005:
        raise InputError(f"The text is in another language ({language}), {GIVE_ENGLISH}")


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # Slow, and seldom needed.

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
