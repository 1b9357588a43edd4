"""The encoder's features and legal actions, on positions drawn by hand."""

import pytest

from arenalab.sims.nethack.fighter.observation import Observation
from arenalab.sims.nethack.fighter.restraint import restrained
from arenalab.sims.nethack.fighter.senses import Senses
from arenalab.sims.nethack.fighter.terms import vocabulary

ACTIONS = [term.name for term in vocabulary().actions]
FEATURES = [term.name for term in vocabulary().features]


class Position:
    def __init__(self, observation, peaceful=(), senses=None):
        self.senses, seen = senses or Senses(), Observation(observation)
        percept = self.senses.see(seen, seen.message, peaceful, [], on_elbereth=False)
        self.senses.keep()
        self.legal = {ACTIONS[action] for action in percept.legal if action >= 0}
        self.allowed = {ACTIONS[action] for action in restrained(percept)}
        self.features = dict(zip(FEATURES, percept.values, strict=True))
        self.expert, self.engaged = ACTIONS[percept.expert], percept.engaged

    def keys(self, action):
        assert action in self.legal
        return bytes(filter(None, self.senses.act(ACTIONS.index(action)))).decode()


@pytest.mark.parametrize(
    ("line", "effect"),
    [
        ("2 uncursed potions of extra healing", "heals"),
        ("a pink potion", "unknown potion"),
        ("a potion called healing", "unknown potion"),
        ("a pink potion named of healing", "unknown potion"),
        ("a scroll of teleportation", "teleports"),
        ("3 scrolls labeled ELBIB YLOH", "unknown scroll"),
        ("a wand of sleep (0:4)", "puts to sleep"),
        ("an oak wand", "unknown wand"),
        ("12 blessed +2 darts (at the ready)", "missile"),
        ("a crude dagger", "melee weapon"),
        ("a wand of sleep (0:0)", None),
        ("a potion of sickness", None),
        ("a potion of healing (unpaid, 100 zorkmids)", None),
        ("20 +0 arrows", None),
    ],
)
def test_an_item_is_known_by_its_words_alone(observe, line, effect):
    features = Position(observe("@..d", pack=[line])).features
    assert features[f"item 1: {effect}"] if effect else not features["item 1: present"]


def test_a_shot_needs_a_line_with_no_friend_on_it(observe):
    def aims(*rows):
        return "aim item 1 at monster 1" in Position(observe(*rows, pack=["5 darts"])).legal

    assert aims("@..d..")
    assert not aims("@f.d..")
    assert not aims("@..d.f")
    assert not aims("@.|d..")
    assert not aims("@...", "...d")
    assert Position(observe("d..@", pack=["5 darts"])).keys("aim item 1 at monster 1") == "tbh"


def test_no_wand_is_zapped_near_the_watch(observe):
    observation = observe("@..d", ".W..", pack=["a wand of fire (0:3)"])
    assert "aim item 1 at monster 2" in Position(observation).legal
    assert not any("aim" in name for name in Position(observation, peaceful=[(31, 4)]).legal)


def test_a_model_keeps_its_wands_for_danger_and_for_room_to_zap_them(observe):
    def barred(row, **stats):
        position = Position(observe(row, pack=["a wand of fire (0:3)", "5 darts"], **stats))
        return position.legal - position.allowed

    assert barred("@..d.......") == {"aim item 1 at monster 1"}
    assert barred("@..G.......", health=19) == set()
    assert barred("@..G|", health=19) == {"aim item 1 at monster 1"}


def test_a_peaceful_monster_or_a_mold_is_no_fight(observe):
    assert Position(observe("@G")).engaged
    peaceful = Position(observe("@G"), peaceful=[(31, 3)])
    assert not peaceful.engaged
    assert "attack monster 1" not in peaceful.legal
    assert not Position(observe("@.F")).engaged


def test_the_expert_leads_a_pack_into_a_corridor_by_straight_steps_through_the_door(observe):
    room = [
        "   -----------",
        "   |@.......d|",
        "###'........d|",
        "   |........d|",
        "   -----------",
    ]
    position = Position(observe(*room, health=24, max_health=24))
    assert position.expert == "retreat to a corridor"
    assert position.keys(position.expert) == "j"


def test_the_expert_throws_at_a_floating_eye_and_never_strikes_it(observe):
    assert Position(observe("@e", pack=["5 darts"])).expert == "aim item 1 at monster 1"
    assert "attack" not in Position(observe(".@e")).expert


def test_the_expert_writes_elbereth_when_hurt_and_prays_at_the_last(observe):
    assert Position(observe("@a", health=15)).expert == "write Elbereth"
    assert Position(observe("@a", health=4)).expert == "pray"


def test_a_prayer_that_someone_else_made_is_remembered(observe):
    senses = Senses()
    senses.recall(Observation(observe("@", message="You begin praying to Tyr.", turn=890)))
    assert "pray" not in Position(observe("@a", health=4), senses=senses).legal


@pytest.mark.parametrize(("depth", "may_climb"), [(1, False), (2, True)])
def test_the_stairs_underfoot_are_remembered_and_never_lead_out(observe, depth, may_climb):
    senses = Senses()
    senses.recall(Observation(observe("<@.", depth=depth)))
    position = Position(observe("@.d", depth=depth), senses=senses)
    assert ("take the stairs" in position.legal) == may_climb


def test_a_monster_is_remembered_out_of_sight_and_forgotten_when_killed(observe):
    for message, is_known in (("You hit the jackal.", True), ("You kill the jackal!", False)):
        first = Position(observe(".@d"))
        first.keys("attack monster 1")
        second = Position(observe(".@.", message=message, turn=901), senses=first.senses)
        assert bool(second.features["monster 1: out of sight"]) == second.engaged == is_known
