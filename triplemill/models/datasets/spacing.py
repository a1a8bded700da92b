"""Restores natural spacing to tokenised text, since users' text is not tokenised."""

from collections.abc import Sequence

OPENING = {"(", "[", "{", "“", "‘", "«", "$", "£", "€", "#", "¿", "¡"}  # noqa: RUF001
CLOSING = {*",.;:!?)]}%”’»°®™…", "...", "..", "n't", "n’t"}  # noqa: RUF001
JOINING = {"-", "/", "—"}
APOSTROPHES = ("'", "’")  # noqa: RUF001
CLITICS = {"s", "m", "t", "d", "re", "ve", "ll"}
EN_DASH = "\u2013"


def join_words(words: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    """The sentence, and each word's span in it."""
    text = ""
    spans = []
    open_quotes: set[str] = set()
    glued = True
    for index, word in enumerate(words):
        before = words[index - 1] if index else ""
        after, next_after = [*words[index + 1 : index + 3], "", ""][:2]
        left, right = word in CLOSING, word in OPENING or word == "(;"
        in_word = word in APOSTROPHES and (after in CLITICS or before in {"O", "D", "d", "l", "L"})
        if word.isspace() or word in JOINING or in_word:
            left = right = True
        elif word.startswith(APOSTROPHES) and word[1:].lower() in CLITICS:
            left = True
        elif word in ('"', "'"):
            possessive = word == "'" and before.endswith("s") and "'" not in words[index + 1 :]
            left = word in open_quotes or possessive or not after
            right = not left
            open_quotes = open_quotes - {word} if left else open_quotes | {word}
        elif word == EN_DASH:
            is_range = before.isdigit() and after.isdigit() and not next_after.istitle()
            left = right = is_range
        elif word in (".", ":", ","):
            in_number = before.isdigit() and after.isdigit() and (word != "," or len(after) == 3)
            in_initials = word == next_after == "." and len(before) <= 2 and len(after) == 1
            right = in_number or in_initials
        if not (glued or left):
            text += " "
        spans.append((len(text), len(text) + len(word)))
        text += word
        glued = right
    return text, spans
