"""A search as the player of a simulator's slots."""

import numpy as np

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.engine.lobby import Action, Kind
from arenalab.sims.battlegrounds.engine.search import Line
from arenalab.sims.battlegrounds.environment.simulator import BattlegroundsSimulator
from arenalab.sims.battlegrounds.players.search.planning import plan_turn
from arenalab.sims.battlegrounds.players.search.settings import SearchSettings
from arenalab.sims.simulator import Integers, Observations, Simulator


class SearchPolicy:
    """Follows each slot's plan until the game departs from it, and then searches again."""

    def __init__(self, settings: SearchSettings, simulator: Simulator) -> None:
        if not isinstance(simulator, BattlegroundsSimulator):
            raise InputError(f"The searches play Battlegrounds, not {simulator.spec.game}.")
        self._settings, self._simulator = settings, simulator
        self._lines: dict[int, Line] = {}

    def __call__(self, observations: Observations) -> Integers:
        simulator = self._simulator
        actions = np.zeros(simulator.size, np.int64)
        for slot in np.flatnonzero(observations.running).tolist():
            move = self._move(slot, int(observations.dice[slot]))
            actions[slot] = simulator.batch.next_action(slot, move)
        return actions

    def _move(self, slot: int, dice: int) -> Action:
        seat, log = self._simulator.batch.seat(slot), self._simulator.searches[slot]
        if seat.must_end_turn:
            return Action(Kind.END_TURN)
        # The log is empty in a new episode, which must not inherit the slot's last plan.
        move = self._lines[slot].move_for(seat) if log and slot in self._lines else None
        if move is not None:
            return move
        plan = plan_turn(self._settings, seat, seed=dice)
        self._lines[slot] = plan.best
        log.append(
            {
                "t": int(self._simulator.observations.t[slot]),
                "turn": seat.lobby.turn,
                "nodes": plan.nodes,
                "battles": plan.battles,
                "value": round(plan.best.value, 4),
            }
        )
        return plan.best.moves[0]
