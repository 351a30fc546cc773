"""The guess at the rule, as one optional choice for each of the rule's parts."""

from engine.fields import Choice, Option, Values
from signal_game.rules import ACTIONS, VALUES, Rule

# By the number of attributes in the rule: the fields for its values, then those for its actions.
_PARTS = {
    1: (("rule_value",), ("rule_match", "rule_else")),
    2: (("rule_first", "rule_second"), ("rule_both", "rule_first_only", "rule_else")),
}


def probe_fields(attributes: int) -> tuple[Choice, ...]:
    return tuple(
        Choice(name=name, options=tuple(map(Option, options)), optional=True)
        for names, options in zip(_PARTS[attributes], (VALUES, ACTIONS), strict=True)
        for name in names
    )


def read_guess(attributes: int, answer: Values) -> Rule | None:
    """A part that was left out is `?`. None if all were."""
    values, actions = (tuple(answer.get(name) or "?" for name in names) for names in _PARTS[attributes])
    return None if {*values, *actions} == {"?"} else Rule(values, actions)


def is_whole(guess: Rule) -> bool:
    return "?" not in (*guess.values, *guess.actions)


def as_answer(probe: str, attributes: int, guess: Rule | None) -> Values:
    """A bot's guess, in the fields of that kind of probe."""
    if probe != "choice":
        return {"rule": guess and str(guess)} if probe == "open" else {}
    names = [name for part in _PARTS[attributes] for name in part]
    return dict(zip(names, (*guess.values, *guess.actions), strict=True)) if guess else dict.fromkeys(names)
