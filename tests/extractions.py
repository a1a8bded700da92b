"""Extracts one text, and gives its facts by name."""

from triplemill import Document


def extract(extractor, text, **fields):
    return extractor.extract(Document(id="a", text=text, **fields))


def stated(extraction):
    names = {entity.id: entity.value or entity.name for entity in extraction.entities}
    return {
        (names[fact.subject], fact.relation, names[fact.object]): [
            extraction.text[span.start : span.end] for span in fact.evidence
        ]
        for fact in extraction.facts
    }
