"""Scores a set of heads on Re-DocRED."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

from triplemill.models.datasets.docred import read_documents, read_training_split
from triplemill.models.datasets.labelled import LabelledDocument, Triple
from triplemill.models.extractor import Extractor
from triplemill.models.scoring.given_entities import (
    GivenEntityScores,
    logits_given_entities,
    named_facts,
)
from triplemill.models.scoring.raw_text import RawTextScores
from triplemill.schemas.documents import Document
from triplemill.schemas.extraction import Extraction


def evaluate(
    extractor: Extractor, data: Path, threads: int, tuning: bool = False, limit: int | None = None
) -> dict[str, float]:
    """On redocred_dev, or on the slice of the training data that is held out for tuning."""
    split = read_training_split(data)
    documents = (split.tuning if tuning else read_documents(data, "redocred_dev"))[:limit]
    seen = set().union(
        *(named_facts(one, one.facts or one.first_pass or ()) for one in split.train)
    )
    given, raw = GivenEntityScores(seen), RawTextScores()
    least_logit = extractor.english.calibration.gold_entity_logit

    def predict(document: LabelledDocument) -> tuple[set[Triple], Extraction]:
        logits = logits_given_entities(extractor.english, document)
        triples = {triple for triple, logit in logits.items() if logit >= least_logit}
        return triples, extractor.extract(Document(id=document.title, text=document.text))

    with ThreadPoolExecutor(threads) as pool:
        results = tqdm(pool.map(predict, documents), "Scoring", len(documents), unit="doc")
        for (triples, extraction), document in zip(results, documents, strict=True):
            given.add(document, triples)
            raw.add(document, extraction)
    return {"documents": len(documents), **given.figures(), **raw.figures()}
