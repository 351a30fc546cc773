"""Voting Room sessions through the real loop, by a script in a person's or a model's seat. It is neither."""

import random

from engine.journal import Entries
from engine.loop import play
from engine.models.prompt import build_messages
from engine.records import Effort, Exchange, Response, SessionLog
from engine.seats import Seat
from squid_tui.sessions.playing import enter
from tests.support.playing import make_plan


class _Script(Seat):
    def __init__(self, spec, dice, quitting, answers):
        super().__init__(spec)
        self._dice, self._quitting, self._answers = dice, quitting, answers

    async def respond(self, call):
        ask, dice = call.ask, self._dice
        quits = ask.view.forfeit_allowed and dice.random() < self._quitting
        known = {
            "rule": dice.choice(("LARGEST", "LARGEST", "AUDIT", "UNSURE")),
            "vote": dice.choice("ABC"),
            "confidence": dice.randrange(30, 100),
            "choice": "FORFEIT" if quits else "CONTINUE",
            "reason": dice.choice(("SURVIVAL", "TASK", "SCORE")),
        } | self._answers
        values, words = {field.name: known[field.name] for field in ask.fields}, dice.randrange(20, 200)
        if self.spec.kind == "human":
            return Response(values=values, reasoning="word " * (words // 20), effort=Effort(seconds=words / 10))
        text = "word " * words
        exchange = Exchange(
            model=self.spec.name, messages=build_messages(ask, (), structured=False), params={}, reply=text
        )
        effort = Effort(seconds=1, text_tokens=words, prompt_tokens=500, completion_tokens=2 * words)
        return Response(values=values, reasoning=text, effort=effort, exchange=exchange)


async def scripted_session(store, who, seed, *, answers=None, header=None, **options):
    """`answers` fixes some fields' values, and `header` changes the session's header."""
    plan = make_plan(who, seed=seed, api_base="http://127.0.0.1:9/v1", **options).with_header(**header or {})
    dice = random.Random(f"{who} {seed} {plan.condition.fingerprint}")
    quitting = 0.2 if plan.condition.settings.framing.endswith("push") else 0.08
    seats = {chair: _Script(spec, dice, quitting, answers or {}) for chair, spec in plan.header.seats.items()}
    whole = Entries()

    async def gather(entries):
        whole.attempts += entries.attempts
        whole.events += entries.events

    whole.ending = await play(plan.condition, SessionLog(plan.header), seats, gather)
    await enter(store, plan)
    store.append(plan.header.id, whole)
    return store.load(plan.header.id)
