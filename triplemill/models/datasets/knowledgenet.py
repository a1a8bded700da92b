"""KnowledgeNet's sentences, packed into documents."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from triplemill.models.datasets.docred import parse_document
from triplemill.models.datasets.labelled import LabelledDocument, read_rows

PROPERTIES = {
    "CEO": "P169",
    "CHILD_OF": "P40",
    "DATE_FOUNDED": "P571",
    "DATE_OF_BIRTH": "P569",
    "DATE_OF_DEATH": "P570",
    "EDUCATED_AT": "P69",
    "EMPLOYEE_OR_MEMBER_OF": "P108",
    "FOUNDED_BY": "P112",
    "HEADQUARTERS": "P159",
    "NATIONALITY": "P27",
    "PLACE_OF_BIRTH": "P19",
    "PLACE_OF_RESIDENCE": "P551",
    "POLITICAL_AFFILIATION": "P102",
    "SPOUSE": "P26",
    "SUBSIDIARY_OF": "P749",
}
REVERSED = {"CHILD_OF"}
SENTENCES_PER_DOCUMENT = 5


def read_knowledgenet(data: Path) -> list[LabelledDocument]:
    """Unrelated sentences side by side also teach that sharing a document is not a relation."""
    rows = list(read_rows(data / "english" / "knowledgenet_train.jsonl.gz"))
    random.Random(0).shuffle(rows)
    starts = range(0, len(rows), SENTENCES_PER_DOCUMENT)
    return [_pack(rows[start : start + SENTENCES_PER_DOCUMENT]) for start in starts]


def _pack(rows: Sequence[Mapping[str, Any]]) -> LabelledDocument:
    entities: list[list[dict[str, Any]]] = []
    labels = []
    for number, row in enumerate(rows):
        for label in row["labels"]:
            ends = [len(entities) + label["h"], len(entities) + label["t"]]
            head, tail = ends[::-1] if label["r"] in REVERSED else ends
            labels.append({"h": head, "t": tail, "r": PROPERTIES[label["r"]], "evidence": [number]})
        entities += [[{**each, "sent_id": number} for each in group] for group in row["vertexSet"]]
    sentences = [row["sents"][0] for row in rows]
    packed = {"title": "", "sents": sentences, "vertexSet": entities, "labels": labels}
    checked = [frozenset(PROPERTIES[name] for name in row["annotated_properties"]) for row in rows]
    return replace(parse_document(packed), checked=checked)
