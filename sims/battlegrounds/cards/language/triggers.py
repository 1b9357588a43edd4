"""Triggers: when an ability acts. Each takes its effects, and `times` to repeat them all."""

from typing import NamedTuple

from arenalab.sims.battlegrounds.cards.language.amounts import Number
from arenalab.sims.battlegrounds.cards.language.effects import Ability, Effect, buff, repeat
from arenalab.sims.battlegrounds.cards.language.selectors import Selector


class Trigger(NamedTuple):
    name: str

    def __call__(self, *effects: Effect, times: Number = 1) -> Ability:
        return Ability(self.name, effects if times == 1 else (repeat(times, *effects),))


class SubjectTrigger(NamedTuple):
    """An event about one minion, heard if that minion is among `about`. It becomes `subject`."""

    name: str

    def __call__(self, about: Selector, *effects: Effect, times: Number = 1) -> Ability:
        return Trigger(self.name)(*effects, times=times)._replace(subject=about)


class Rule(NamedTuple):
    """A number that holds while the card is in play."""

    name: str

    def __call__(self, value: Number) -> Ability:
        return Ability(self.name, (Effect("value", a=value),))


battlecry = on_cast = on_use = Trigger("use")
deathrattle = Trigger("deathrattle")
overkill = Trigger("overkill")
frenzy = Trigger("frenzy")
when_damaged = Trigger("damaged")
when_sold = Trigger("sold")
after_attacking = Trigger("after_attack")
after_attacking_and_killing = Trigger("attack_kill")  # the victim is the subject
after_surviving_an_attack = Trigger("survived_attack")

start_of_turn = Trigger("turn_start")
end_of_turn = Trigger("turn_end")
start_of_combat = Trigger("combat_start")

on_summon = SubjectTrigger("summon")
after_play = SubjectTrigger("play")
on_buy = SubjectTrigger("buy")
on_sell = SubjectTrigger("sell")
on_attack = SubjectTrigger("attack")
on_attacked = SubjectTrigger("attacked")
on_shield_lost = SubjectTrigger("shield_lost")
on_kill = SubjectTrigger("kill")  # the killer is the subject
on_death = SubjectTrigger("death")  # before any deathrattle
after_death = SubjectTrigger("after_death")  # after the dead minion's deathrattles

battlecries_trigger = Rule("battlecry_times")
deathrattles_trigger = Rule("deathrattle_times")
summons_multiply = Rule("summon_times")
sells_for = Rule("sell_price")
hero_is_immune = Rule("hero_immune")(1)

# Only hero powers, secrets and lasting prizes hear these.
when_gained = Trigger("power_gained")
on_refresh = Trigger("refresh")  # the player's own, before the new offers
after_tavern_fills = Trigger("tavern_filled")
on_offer = SubjectTrigger("offer")
after_upgrade = Trigger("upgrade")
on_enemy_death = Trigger("enemy_death")
on_player_death = Trigger("player_death")
on_fatal_damage = Trigger("fatal_damage")
when_guessed_right = Trigger("wager_won")


def aura(who: Selector, attack: Number, health: Number) -> Ability:
    return Ability("aura", (buff(who, attack, health),))
