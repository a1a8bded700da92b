"""Scores of what `extract` gives for a labelled document's bare text."""

from triplemill.models.datasets.labelled import LabelledDocument, Triple
from triplemill.models.scoring.matching import match_facts
from triplemill.models.scoring.metrics import Tally, calibration_error
from triplemill.schemas.extraction import Extraction


class RawTextScores:
    def __init__(self) -> None:
        names = ("mention", "cluster", "raw_text", "strict", "evidence")
        self._tallies = {name: Tally() for name in names}
        self._confidences: list[float] = []
        self._correct: list[bool] = []

    def add(self, document: LabelledDocument, extraction: Extraction) -> None:
        gold = document.facts or {}
        entities = extraction.entities
        spans = [[(each.start, each.end) for each in entity.mentions] for entity in entities]
        index = {entity.id: number for number, entity in enumerate(entities)}
        facts = sorted(extraction.facts, key=lambda fact: -fact.confidence)
        triples = [
            Triple(index[fact.subject], str(fact.property), index[fact.object]) for fact in facts
        ]

        self._tallies["mention"].add(
            {
                (*span, entity.type)
                for entity, own in zip(entities, spans, strict=True)
                for span in own
            },
            {tuple(mention) for entity in document.entities for mention in entity},
        )
        ours = [(frozenset(own), entity.type) for entity, own in zip(entities, spans, strict=True)]
        theirs = [(frozenset(each[:2] for each in own), own[0].type) for own in document.entities]
        self._tallies["cluster"].add(set(ours), set(theirs))
        self._tallies["strict"].add(
            {(ours[subject], label, ours[obj]) for subject, label, obj in triples},
            {(theirs[subject], label, theirs[obj]) for subject, label, obj in gold},
        )

        matches = match_facts(spans, triples, document)
        self._tallies["raw_text"].add({each or at for at, each in enumerate(matches)}, gold.keys())
        for fact, match in zip(facts, matches, strict=True):
            self._confidences.append(fact.confidence)
            self._correct.append(match is not None)
            if match and gold[match]:
                cited = {
                    number
                    for number, (start, end) in enumerate(document.sentences)
                    if any(span.start < end and start < span.end for span in fact.evidence)
                }
                self._tallies["evidence"].add(cited, gold[match])

    def figures(self) -> dict[str, float]:
        figures: dict[str, float] = {}
        for name, tally in self._tallies.items():
            figures |= tally.figures(name)
        error = calibration_error(self._confidences, self._correct)
        return {**figures, "calibration_error": round(error, 3)}
