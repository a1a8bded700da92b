"""What a bare Korean particle says of where something is."""

from dataclasses import replace

from triplemill.models.korean.reading import KoreanReading
from triplemill.models.spatial.annotations import Link, Scene
from triplemill.schemas.names import tidy
from triplemill.schemas.spatial import ElementType, Role


def by_particles(reading: KoreanReading, scene: Scene) -> Scene:
    """에 means "on" with verbs such as "hang". With a plain 있다 it is taken for "in"."""

    def is_within(link: Link) -> bool:
        if not {Role.TRIGGER, Role.LANDMARK} <= link.roles.keys():
            return False
        trigger = scene.elements[link.roles[Role.TRIGGER]]
        rest = range(trigger.stop, reading.sentence_bounds[reading.sentence_of[trigger.first] + 1])
        verb = next(
            (reading.surface(at, at + 1) for at in rest if reading.tag(at).startswith("V")), ""
        )
        is_path = scene.elements[link.roles[Role.LANDMARK]].type == ElementType.PATH
        return reading.tag(trigger.first) == "JKB" and tidy(verb).startswith("있") and not is_path

    links = [
        replace(link, relation="IN") if link.relation == "EC" and is_within(link) else link
        for link in scene.links
        if link.relation != "ABOVE" or not is_within(link)
    ]
    return replace(scene, links=links)
