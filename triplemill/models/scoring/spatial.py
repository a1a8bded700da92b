"""Scores the spatial head: exact spans, and links whose every role is right."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

from triplemill.models.analyser import Analyser
from triplemill.models.datasets.isospace import (
    SPACEEVAL,
    SpatialText,
    read_model_labelled,
    read_xml_folder,
)
from triplemill.models.extractor import Extractor
from triplemill.models.scoring.metrics import Tally, percent
from triplemill.models.spatial.annotations import Element, Link, Scene
from triplemill.models.spatial.elements import element_span
from triplemill.models.spatial.gold import read_labelled
from triplemill.models.spatial.predict import SpatialFinder
from triplemill.schemas.spatial import ElementType


def evaluate_spatial(
    extractor: Extractor,
    data: Path,
    own: Path | None,
    threads: int,
    tuning: bool,
    limit: int | None,
) -> dict[str, object]:
    extractor.spatial.elements.require_trunk(extractor.english.trunk.built)
    if own:
        sets = {"iso_space": read_xml_folder(own)}
    else:
        sets = {
            "spaceeval": read_xml_folder(data / SPACEEVAL / ("train" if tuning else "test")),
            "korean": read_model_labelled("korean-wikipedia" if tuning else "korean-report", data),
        }
    return {
        name: score_spatial(extractor.spatial, extractor.analyser, chosen[:limit], threads)
        for name, texts in sets.items()
        for chosen in [[one for one in texts if one.is_for_tuning or not tuning]]
    }


def score_spatial(
    finder: SpatialFinder,
    analyser: Callable[[str], Analyser],
    texts: Sequence[SpatialText],
    threads: int,
) -> dict[str, object]:
    def predict(labelled: SpatialText) -> tuple[Scene, Scene]:
        reading, mentions, gold = read_labelled(analyser, labelled)
        found = finder.find(reading, mentions)
        elements = [Element(*element_span(reading, each), each.type) for each in found.elements]
        given = Scene(labelled.scene.elements, finder.find(reading, mentions, gold).links)
        return Scene(elements, found.links), given

    with ThreadPoolExecutor(threads) as pool:
        predictions = list(tqdm(pool.map(predict, texts), "Spatial", len(texts), unit="text"))
    tallies, by_type = defaultdict[str, Tally](Tally), defaultdict[str, Tally](Tally)
    for labelled, (found, given) in zip(texts, predictions, strict=True):
        gold = labelled.scene
        for kind in sorted(set(ElementType) - {ElementType.NONMOTION_EVENT}):
            own = [{each for each in one.elements if each.type == kind} for one in (found, gold)]
            tallies["element"].add(*own)
            by_type[kind].add(*own)
        for name, scene in (("link", given), ("end_to_end_link", found)):
            tallies[name].add(_keys(scene, scene.links), _keys(gold, gold.links))
            typed = (_keys(one, one.links, with_relation=True) for one in (scene, gold))
            tallies[f"{name}_with_relation"].add(*typed)
        for link_type in sorted({link.type for link in (*gold.links, *given.links)}):
            by_type[link_type].add(
                *(
                    _keys(one, (x for x in one.links if x.type == link_type))
                    for one in (given, gold)
                )
            )
    figures = {
        key: value for name, one in tallies.items() for key, value in one.figures(name).items()
    }
    return {
        "texts": len(texts),
        "elements": tallies["element"].gold,
        "links": tallies["link"].gold,
        **figures,
        "f1_by_type": {kind: percent(tally.f1) for kind, tally in by_type.items()},
    }


def _keys(scene: Scene, links: Iterable[Link], with_relation: bool = False) -> set[Hashable]:
    return {
        (
            link.type,
            with_relation and link.relation,
            frozenset((role, scene.elements[at][:2]) for role, at in link.roles.items()),
        )
        for link in links
    }
