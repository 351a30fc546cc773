"""One chair of a game as a PettingZoo environment. A step fills in one field of the open ask."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from engine.dice import MAX_SEED, Dice
from engine.errors import UsageError, listing
from engine.fields import Field
from squid_tui.adapters.spaces import as_answer, legal_actions, numeric_fields, plain_numbers, rehearse
from squid_tui.plugins import plugin_part
from squid_tui.sessions.plans import fresh_seed
from squid_tui.sessions.stepper import Stepper, among_bots, stepper_seat, typed_condition

# An agent that ignores the mask would otherwise never end its episode.
MAX_ILLEGAL_IN_A_ROW = 1000

ByAgent = dict[str, Any]


class GameEnv(ParallelEnv):  # type: ignore[misc]
    """`actions` says what each action means, and `features` each number of an observation."""

    render_mode = None

    def __init__(
        self,
        game: str,
        settings: Mapping[str, Any],
        *,
        chairs: Mapping[str, str] | None,
        db: str | os.PathLike[str] | None,
        name: str,
    ) -> None:
        self.stepper = Stepper(game, chairs=chairs, db=db, name=name)
        condition, seat = typed_condition(game, settings), stepper_seat(name)
        own = [chair for chair, each in among_bots(condition, seat, chairs or {}).seats.items() if each == seat]
        if len(own) > 1:
            raise UsageError(f"An environment has one chair. With `chairs`, give bots all but one of {listing(own)}.")
        self.metadata = {"name": f"{condition.game.name}_v{condition.game.rules_version}", "render_modes": []}
        self.possible_agents, self._chair, self._settings = own, own[0], dict(settings)
        self.agents: list[str] = []
        self._observe = plugin_part(condition.game.name, "observe") or plain_numbers
        self.actions, self.features = rehearse(Stepper(game, chairs=chairs), settings, self._observe)
        self._numbers = {action: number for number, action in enumerate(self.actions)}
        limit = np.finfo(np.float32).max
        self._action_space = spaces.Discrete(len(self.actions))
        self._observation_space = spaces.Dict(
            observation=spaces.Box(-limit, limit, (len(self.features),), np.float32),
            action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8),
        )
        self._seed: int | None = None
        self._open_fields: list[Field] = []
        self._chosen: dict[str, Any] = {}
        self._illegal = 0

    def action_space(self, agent: str) -> Any:
        return self._action_space

    def observation_space(self, agent: str) -> Any:
        return self._observation_space

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> tuple[ByAgent, ByAgent]:
        """`seed` is the session's. Without one, the next follows from the last."""
        if seed is None:
            seed = fresh_seed() if self._seed is None else Dice(self._seed).below(MAX_SEED, "next episode")
        self.stepper.reset(self._settings, seed)
        self._seed, self._illegal, self.agents = int(seed), 0, [self._chair]
        self._open_next_ask()
        return {self._chair: self._observation()}, {self._chair: {}}

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """The score comes as the last step's reward. An illegal action makes no move, and the ask stays open."""
        if not self.agents:
            raise UsageError("No episode is under way; call reset.")
        number = actions[self._chair]
        is_legal = self._action_space.contains(number) and bool(self._mask()[number])
        self._illegal = 0 if is_legal else self._illegal + 1
        if is_legal:
            self._chosen[self._open_fields.pop(0).name] = self.actions[number].value
            if not self._open_fields:
                ask = self.stepper.asks[0]
                self.stepper.answer(ask, as_answer(ask, self._chosen))
                self._open_next_ask()
        ending, is_stuck = self.stepper.ending, self._illegal >= MAX_ILLEGAL_IN_A_ROW
        if ending or is_stuck:
            self.agents = []
        info = {"status": ending.status} if ending else {} if is_legal else {"illegal_action": True}
        chair, reward = self._chair, ending.score if ending else 0.0
        return {chair: self._observation()}, {chair: reward}, {chair: bool(ending)}, {chair: is_stuck}, {chair: info}

    def close(self) -> None:
        self.stepper.close()

    def _open_next_ask(self) -> None:
        while (asks := self.stepper.asks) and not numeric_fields(asks[0]):
            self.stepper.answer(asks[0], as_answer(asks[0], {}))
        self._open_fields, self._chosen = numeric_fields(asks[0]) if asks else [], {}

    def _mask(self) -> Any:
        mask = np.zeros(len(self.actions), np.int8)
        for action in legal_actions(self.stepper.asks[0], self._open_fields[0]) if self._open_fields else ():
            if action not in self._numbers:
                raise UsageError(f"Random play never met {action}, so it has no number. Use squid_tui.Stepper.")
            mask[self._numbers[action]] = 1
        return mask

    def _observation(self) -> dict[str, Any]:
        numbers = self._observe(self.stepper.asks[0].view) if self._open_fields else {}
        observation = np.array([numbers.get(name, 0) for name in self.features], np.float32)
        return {"observation": observation, "action_mask": self._mask()}
