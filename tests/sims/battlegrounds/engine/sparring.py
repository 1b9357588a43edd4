"""Battles for tests. Minions are in the short form, and the longer board attacks first."""

from arenalab.sims.battlegrounds.advice.odds.odds import fight_odds, make_matchup
from arenalab.sims.battlegrounds.formats.fights.fight import parse_fight
from arenalab.sims.battlegrounds.formats.fights.minions import keyword_words

WALL = "Plant 100/1000"  # kills whatever it meets, and outlasts it
DUMMY = "Plant 0/1000"
SEEDS = range(40)


def duel(ours, theirs, tribes=(), **player):
    sides = {"player": {"tier": 1, "board": ours, **player}}
    sides["opponent"] = {"tier": 1, "board": theirs}
    return parse_fight(sides | {"tribes": tribes, "patch": "20.0.2"}, "test")


def fight(ours, theirs, battles=2000, **player):
    return fight_odds(duel(ours, theirs, **player), battles)


def battle(ours, theirs=(WALL,), seed=0, **player):
    """One battle: item 0 is the start of combat, and item n is the nth attack with its results."""
    matchup = make_matchup(duel(ours, theirs, **player))
    steps = [Step()]
    for event in matchup.trace(matchup.opponents[0], seed).events:
        if event.kind == "attack":
            steps.append(Step())
        steps[-1].note(event)
    return steps


def first_attack(ours, theirs=(WALL,), seed=0, **player):
    return battle(ours, theirs, seed, **player)[1]


class Step:
    """Minions are written `Imp 1/1 taunt`, as they are just after each event."""

    def __init__(self):
        self.attacker = self.target = self.side = self.place = None
        self.summons, self.places, self.buffs, self.hits, self.deaths = [], [], [], [], []

    def note(self, event):
        actor = event.actor
        name = actor.card.name
        if event.kind == "attack":
            self.attacker, self.target = self._written(actor), self._written(event.other)
            self.side, self.place = ("ours", "theirs")[actor.side], actor.position
        elif event.kind == "summon":
            self.summons.append(self._written(actor))
            self.places.append(actor.position)
        elif event.kind == "buff":
            self.buffs.append(self._written(actor))
        elif event.kind == "damage":
            self.hits.append((name, event.amount))
        elif event.kind == "death":
            self.deaths.append(name)

    def hits_on(self, name):
        return [amount for victim, amount in self.hits if victim == name]

    def _written(self, actor):
        return f"{actor.card.name} {actor.attack}/{actor.health}{keyword_words(actor.keywords)}"
