"""Scores labelled documents that were joined into one text."""

from bisect import bisect_right
from collections import Counter
from dataclasses import astuple
from itertools import accumulate
from math import inf

from triplemill.models.datasets.labelled import GoldMention, LabelledDocument, Triple
from triplemill.models.scoring.given_entities import read_given_entities
from triplemill.models.scoring.matching import match_facts
from triplemill.models.scoring.metrics import Tally
from triplemill.schemas.documents import Document


def join(documents, separator):
    """Each document keeps its own entities, so a fact between two documents' is wrong."""
    text, sentences, entities, facts = "", [], [], {}
    for one in documents:
        for (subject, label, obj), evidence in one.facts.items():
            moved = Triple(len(entities) + subject, label, len(entities) + obj)
            facts[moved] = frozenset(len(sentences) + at for at in evidence)
        sentences += [(start + len(text), end + len(text)) for start, end in one.sentences]
        entities += [
            [GoldMention(start + len(text), end + len(text), kind) for start, end, kind in own]
            for own in one.entities
        ]
        text += one.text + separator
    return LabelledDocument("", text, sentences, entities, facts)


def given_entity_tallies(extractor, documents, separator):
    """Of facts, and of the evidence sentences that were read with their fact's pair."""
    whole = join(documents, separator)
    reading, clusters = read_given_entities(extractor.english, whole)
    claims, passages = extractor.english.finder.find_with_passages(reading, clusters)
    least = extractor.english.calibration.gold_entity_logit
    facts, evidence = Tally(), Tally()
    facts.add(
        {(one.subject, one.relation.property, one.object) for one in claims if one.logit >= least},
        whole.facts.keys(),
    )
    for (subject, _, obj), cited in whole.facts.items():
        read = {
            sentence
            for one in passages
            if subject in one.clusters and obj in one.clusters and one.ceiling(subject, obj) > -inf
            for sentence in one.sentences
        }
        if cited:
            evidence.add(labelled_sentences(whole, reading, read), cited)
    return {"gold_entities": facts, "evidence_read": evidence}


def labelled_sentences(document, reading, sentences):
    spans = [reading.body_span(*reading.sentence_bounds[at : at + 2]) for at in sentences]
    return {
        number
        for number, (start, end) in enumerate(document.sentences)
        if any(first <= (start + end) // 2 <= stop for first, stop in spans)
    }


def raw_text_tally(extractor, documents, separator):
    """A fact is judged once, in the document that holds most of its evidence."""
    text = separator.join(one.text for one in documents)
    extraction = extractor.extract(Document(id="joined", text=text))
    starts = list(accumulate((len(one.text) + len(separator) for one in documents), initial=0))
    index = {entity.id: at for at, entity in enumerate(extraction.entities)}
    facts = [[] for _ in documents]
    for fact in sorted(extraction.facts, key=lambda fact: -fact.confidence):
        places = Counter(bisect_right(starts, span.start) - 1 for span in fact.evidence)
        triple = Triple(index[fact.subject], fact.property, index[fact.object])
        facts[places.most_common(1)[0][0]].append(triple)
    tally = Tally()
    for one, start, own in zip(documents, starts, facts, strict=False):
        spans = [
            [(each.start - start, each.end - start) for each in entity.mentions]
            for entity in extraction.entities
        ]
        matches = match_facts(spans, own, one)
        tally.add({each or at for at, each in enumerate(matches)}, one.facts.keys())
    return tally


def joined_figures(extractor, documents, count, separator, run=map):
    def score(group):
        tallies = given_entity_tallies(extractor, group, separator)
        return {**tallies, "raw_text": raw_text_tally(extractor, group, separator)}

    groups = list(
        run(score, [documents[at : at + count] for at in range(0, len(documents), count)])
    )
    figures = {}
    for name in groups[0]:
        columns = zip(*(astuple(tallies[name]) for tallies in groups), strict=True)
        figures |= Tally(*map(sum, columns)).figures(name)
    return figures
