"""The prose of HTML and Markdown."""

import re
from typing import Any

from triplemill.schemas.errors import InputError
from triplemill.workers.readers.prose import clean, decode

ARTICLES = "main, [role=main], article"
NOTE_LINKS = ["sup a", 'a[href^="#footnote-ref-"]', 'a[href^="#endnote-ref-"]']
# Menus that the extractor keeps.
NOT_PROSE = ["nav", "body > header", "[role=banner]", ".mw-editsection", *NOTE_LINKS]


def read_html(content: bytes) -> dict[str, Any]:
    tree = _parse(decode(content))
    for node in tree.document.query_selector_all(", ".join(NOT_PROSE)):
        node.text = ""
    found = tree.document.query_selector_all(ARTICLES)
    parts = [node.html for node in found if not _is_inside(node, found)]
    text = html_text("".join(parts), True) or html_text(tree.document.html, True)
    if not text:
        raise InputError("The page has no article. If a script writes it, save it as text or PDF.")
    return {"text": text, "title": clean(" ".join((tree.title or "").split()))[:500]}


def read_markdown(content: bytes) -> dict[str, Any]:
    import frontmatter
    from markdown_it import MarkdownIt

    fields, body = frontmatter.parse(clean(decode(content)))
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    blocks = [token for token in parser.parse(body) if token.type != "fence"]
    text = html_text(parser.renderer.render(blocks, parser.options, {}))
    return {name: fields[name] for name in ("title", "date", "url") if name in fields} | {
        "text": text
    }


def html_text(html: str, main_only: bool = False) -> str:
    """A paragraph for each block, so that a heading or a list item is a sentence of its own."""
    from resiliparse.extract.html2text import extract_plain_text

    tree = _parse(html)
    # The extractor takes any list near the root for a menu.
    tree = _parse(f"{'<div>' * 4}{tree.body.html if tree.body else ''}")
    for node in tree.document.query_selector_all("br"):
        node.parent.replace_child(tree.create_text_node(" "), node)
    for node in tree.document.query_selector_all("pre"):
        node.text = re.sub(r"(?<=\S) *\r?\n *(?=\S)", " ", node.text)
    text = extract_plain_text(
        tree,
        main_content=main_only,
        list_bullets=False,
        alt_texts=False,
        comments=False,
        skip_elements=NOT_PROSE if main_only else NOTE_LINKS,
    )
    return paragraphs(text)


def paragraphs(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return clean("\n\n".join(filter(None, lines)))


def _parse(html: str) -> Any:
    from resiliparse.parse.html import HTMLTree

    return HTMLTree.parse(html)


def _is_inside(node: Any, others: Any) -> bool:
    while node := node.parent:
        if node in others:
            return True
    return False
