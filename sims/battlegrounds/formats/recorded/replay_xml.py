"""HSReplay XML, through `hsreplay`."""

import importlib
import importlib.metadata
import re
import sys
from contextlib import suppress
from datetime import date
from functools import cache
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

from lxml import etree

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.formats.recorded.following import build_number, follow
from arenalab.sims.battlegrounds.formats.recorded.limits import MAX_XML_ELEMENTS, check_game_count
from arenalab.sims.battlegrounds.formats.recorded.record import Reading

Element = Any

_CARDS = ("FullEntity", "ShowEntity", "ChangeEntity")
# hsreplay refuses an element that it does not know, and trackers add their own.
_NEEDED = {"GameEntity", "Player", "Tag", "TagChange", "HideEntity", "Block", "SubSpell", *_CARDS}
_NEEDED |= {"Choices", "Choice", "ChosenEntities"}


def read_replay(text: str, place: str) -> Reading:
    reading = Reading([], [])
    root = _parse(text, place, reading.notes)
    games = root.findall("Game")
    check_game_count(max(len(games), len(root.findall("Game/GameEntity"))), place)
    if not games:
        reading.notes.append("It is an HSReplay file with no game in it.")
    for number, game in enumerate(games, 1):
        subject = f"Game {number}" if len(games) > 1 else "The game"
        for stretch in _between_reconnects(game):
            reading.add(_read_game(stretch, subject, root.get("build", ""), game.get("ts", "")))
    return reading


def _parse(text: str, place: str, notes: list[str]) -> Element:
    """As much of the tree as comes before any fault. Nothing that it refers to is fetched."""
    if "<!ENTITY" in text:
        raise InputError(f"{place}: declares XML entities, which no replay does.")
    if text.count("<") - text.count("</") > MAX_XML_ELEMENTS:
        raise InputError(f"{place}: has more than the limit of {MAX_XML_ELEMENTS:,} XML elements.")
    parser = etree.XMLPullParser(
        ["start"], tag="HSReplay", resolve_entities=False, load_dtd=False, no_network=True
    )
    fault = ""
    try:
        body = re.sub(r"\A\s*<\?xml[^>]*>", "", text)  # its encoding no longer applies
        for start in range(0, len(body), 1 << 20):
            parser.feed(body[start : start + (1 << 20)])
        parser.close()
    except etree.XMLSyntaxError as error:
        fault = f"The XML breaks off or is damaged at line {error.lineno:,}"
    for _, root in parser.read_events():
        if fault:
            notes.append(f"{fault}, so it is read up to there.")
        return root
    raise InputError(f"{place}: is XML or HTML, but not an HSReplay file.")


def _between_reconnects(game: Element) -> list[Element]:
    """A game of its own for each time that the entities are listed afresh."""
    for element in list(game.iterdescendants()):
        if element.tag in _NEEDED:
            element.attrib.pop("ts", None)
        else:
            element.getparent().remove(element)
    for choices in game.iter("Choices", "ChosenEntities"):
        choices.attrib.update({"entity": "0", "id": "0"})  # some replays have a player's name here
    children = list(game)
    starts = [place for place, child in enumerate(children) if child.tag == "GameEntity"] or [0]
    stretches = []
    for start, end in pairwise([*starts, len(children)]):
        stretches.append(etree.Element("Game"))
        stretches[-1].extend(children[start:end])
    return stretches


def _read_game(game: Element, subject: str, build: str, started: str) -> Reading:
    if [child.tag for child in game[:3]] != ["GameEntity", "Player", "Player"]:
        return Reading([], [f"{subject} stops before its players are listed."])
    for player in game[1:3]:
        player.attrib.update({"accountHi": "0", "accountLo": "0"})  # an anonymised file has none
    names = {
        card.get("cardID"): card.get("EntityName")
        for card in game.iter(*_CARDS)
        if card.get("cardID") and card.get("EntityName")
    }
    try:
        tree = _hsreplay_elements().GameNode.from_xml(game).export()
    except (AttributeError, TypeError, ValueError):
        return Reading([], [f"{subject} has an element that is not as HSReplay writes it."])
    played_on = None
    with suppress(ValueError):
        played_on = date.fromisoformat(started[:10])
    return follow(
        tree, names, subject, origin="hsreplay", build=build_number(build), played_on=played_on
    )


@cache
def _hsreplay_elements() -> Any:
    """hsreplay asks `pkg_resources` for its own version, and setuptools no longer has that."""
    if "pkg_resources" in sys.modules:
        return importlib.import_module("hsreplay.elements")
    stand_in: Any = SimpleNamespace(require=lambda name: [importlib.metadata.distribution(name)])
    sys.modules["pkg_resources"] = stand_in
    try:
        return importlib.import_module("hsreplay.elements")
    finally:
        del sys.modules["pkg_resources"]
