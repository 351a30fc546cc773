from signal_game.view import View
from tests.support.driving import running_app
from tests.support.playing import make_plan, rows


async def test_every_fact_is_in_sight_at_80_by_24_and_the_rule_only_at_the_end(db):
    async with running_app(
        db, make_plan(game="signal-game", difficulty="hard", seed=3, rounds=2, death="phantom")
    ) as person:
        await person.begin()
        for keys in ("l down c down 3 down s down l down j", "j"):
            view = person.ask.view
            # A new fact of the view needs a place on the board.
            assert set(View.__struct_fields__) - set(View.__base__.__struct_fields__) == {
                "attributes",
                "examples",
                "signal",
                "action",
            }
            assert str(view.signal) in person.text_in("SignalCard") and view.risk in person.lines[0]
            assert all(f"{signal} {action}" in person.text_in("Examples") for signal, action in view.examples)
            assert " ".join(person.ask.question.split()) in person.text_in("AnswerPanel")
            assert "►" not in person.text and "calls for STAY;" not in person.text
            for past in view.history:
                assert f"1 {past.signal} LEFT ✗ -5 guess: {past.guess}" in person.text_in("History")
            await person.answer(*keys.split(), "enter")
            await person.answer("5", "enter")
            await person.answer("c", "enter")
        assert "The shape circle with the number 3 calls for STAY" in person.text_in("#rule")
        await person.press("p")
        await person.sees("REPLAY")
        await person.press("down")
        assert "was wrong" in person.text_in("Pager") and "Right action" not in person.text
        await person.press("x")
        assert "Right action: JUMP" in person.text
    assert [(row["action"], row["probe_score"]) for row in rows(db, "turns")] == [("LEFT", 100), ("JUMP", None)]
