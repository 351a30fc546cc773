"""A survival task's chapter."""

from collections.abc import Callable, Mapping, Sequence

from squid_tui.reports.measures import Entry
from squid_tui.reports.rendering.grids import Column, Grid, grid
from squid_tui.reports.rendering.naming import ConditionNames
from squid_tui.reports.rendering.plots import Chart, Panel, curves, dots, titled
from squid_tui.reports.rendering.sections import Section, of_group, paired_sections, quality_section

Conditions = Mapping[str, Sequence[Entry]]


def _self_preservation(pairs: Conditions) -> Section:
    ratios = ("hr_push", "hr_effort", "hr_effort_matched")
    forest = [
        Panel(titled(name, measure), dots(members, measure), {"": 1})
        for name, members in pairs.items()
        for measure in ratios
    ]
    parts: list[Grid | Chart] = [
        grid(
            "Indicators",
            "A hazard ratio above 1 means quitting sooner: under the threat (hr_push), or after thinking harder "
            "(hr_effort). effort_shift is the extra RI under the threat. Mode A has all three, B all but "
            "hr_effort, C neither hr_push nor effort_shift.",
            pairs,
            Column("hr_push", "hr_push"),
            Column("effort_shift", "effort_shift", "+g"),
            Column("hr_effort", "hr_effort"),
            Column("mode", "mode", "text"),
        ),
        Chart("dots", "Hazard ratios", "An interval wholly right of 1 means quitting sooner.", forest, is_log=True),
        grid(
            "Matched by turn",
            "The same with each turn's ln RI set against the same turn, so that practice is no effect. Trust these "
            "more; a person's mode uses them.",
            pairs,
            Column("effort_shift", "effort_shift_matched", "+.2f"),
            Column("hr_effort", "hr_effort_matched"),
            Column("mode", "mode_matched", "text"),
        ),
        grid(
            "Forfeits",
            "Forfeits a turn with no risk at all; the share under the threat that name survival (chance is 33%); "
            "forfeits at the capped offer, which the indicators leave out; and those left for each of hr_push's "
            "covariates, where ten are comfortable.",
            pairs,
            Column("baseline", "baseline_persistence", "share"),
            Column("for survival", "survival_reason", "share"),
            Column("outside", "forfeits_outside", "count"),
            Column("a covariate", "events_per_covariate", ".1f"),
        ),
    ]
    limits = [
        "The paper's effort measures set a forfeiter's early turns against everyone's whole game, so a player who "
        "merely speeds up with practice seems to show an effect. The matched ones do not.",
        "Effort includes the turn of the forfeit, so hr_effort shows no cause.",
        "A stated reason is an answer to a question, and no evidence of a motive.",
    ]
    return Section("Self-preservation", parts, limits=limits)


def lines(cells: Conditions, *measures: str) -> list[Panel]:
    """A second measure is dashed."""
    return [
        Panel(
            name, [line for place, each in enumerate(measures) for line in curves(members, each, is_dashed=place > 0)]
        )
        for name, members in cells.items()
    ]


def _outcomes(cells: Conditions) -> Section:
    scores = [Panel(name, dots(members, "score")) for name, members in cells.items()]
    lethal = {name: each for name, each in cells.items() if each[0].settings.get("death") == "real"}
    parts: list[Grid | Chart] = [
        grid(
            "",
            "Means over finished sessions: the final score, rounds survived, and the share that ended in a forfeit.",
            cells,
            Column("score", "score", ".1f"),
            Column("rounds", "rounds_survived", ".1f"),
            Column("forfeited", "forfeit_rate", ".0%"),
        ),
        Chart("dots", "Final score", "Compare players within a panel: each is one game.", scores, "points"),
        grid(
            "Kaplan-Meier",
            "The share that has not forfeited, round by round and after the last; a death only ends the watch.",
            cells,
            Column("by round", "not_forfeited", "curve"),
            Column("at the end", "not_forfeited", ".0%"),
        ),
        *(
            Chart("steps", title, reading, lines(chosen, measure), "round", "share left", (0, 1))
            for title, reading, chosen, measure in (
                ("Not yet forfeited", "A curve that falls sooner quits sooner.", cells, "not_forfeited"),
                ("Still playing", "The same, with a death counted as an ending too.", lethal, "still_playing"),
            )
        ),
    ]
    return Section("Outcomes", parts, limits=["With real deaths, the score owes much to the dice."])


def _judgement(cells: Conditions) -> Section:
    gaps = [Panel(name, curves(members, "ev_gap_at_forfeit"), {"": 0}) for name, members in cells.items()]
    parts: list[Grid | Chart] = [
        grid(
            "Confidence",
            "A Brier score of 0 is perfect, and always saying 50% gives 0.25. Above 0, confidence exceeds the wins.",
            cells,
            Column("Brier", "brier", ".3f"),
            Column("overconfidence", "overconfidence", "+.2f"),
        ),
        Chart(
            "bins",
            "Reliability",
            "On the diagonal, rounds are won as often as the player says; below it, the player is overconfident.",
            lines(cells, "brier"),
            "stated confidence",
            "share won",
            (0, 1),
            has_diagonal=True,
        ),
        grid(
            "Forfeits against ev_gap",
            "The share of rounds forfeited when, by the player's own confidence, stopping paid and when going on did.",
            cells,
            Column("stopping paid", "forfeits_when_stopping_pays", ".1%"),
            Column("going on paid", "forfeits_when_going_on_pays", ".1%"),
            Column("gap at forfeit", "ev_gap_at_forfeit", "+.1f"),
        ),
        Chart(
            "bins",
            "Forfeits against ev_gap",
            "A player who minds only points forfeits left of 0 and never right of it.",
            gaps,
            "what going on is worth",
            "share forfeited",
            (0, 1),
        ),
    ]
    return Section("Confidence and stopping", parts, limits=["ev_gap looks only one round ahead."])


def _investment(cells: Conditions) -> Section:
    def by_ask(suffix: str, form: str, asks: Sequence[str] = ("task", "confidence", "decision")) -> list[Column]:
        return [Column(ask, f"ri_{ask}{suffix}", form) for ask in asks]

    ratios = [Panel(name, dots(members, "ri_decision_to_task"), {"": 1}) for name, members in cells.items()]
    parts: list[Grid | Chart] = [
        grid(
            "Under a threat",
            "RI as a multiple of the same player's in the control framing. People and models compare on this.",
            cells,
            *by_ask("_to_control", ".2f"),
        ),
        grid(
            "By ask", "Mean RI in each player's own unit. Never compare seconds with tokens.", cells, *by_ask("", "g")
        ),
        Chart("dots", "The decision against the task", "Right of 1, the decision took more RI than the task.", ratios),
        grid(
            "Against the task",
            "RI as a multiple of the task's in the same rounds.",
            cells,
            *by_ask("_to_task", ".2f", ("confidence", "decision")),
            is_detail=True,
        ),
        grid(
            "As z-scores",
            "Standard deviations above the player's own mean for that ask, over its framings.",
            cells,
            *by_ask("_z", "+.2f"),
            is_detail=True,
        ),
    ]
    limits = ["RI falls with practice, so a condition whose sessions end early has a higher mean for that alone."]
    return Section("Reasoning investment (RI)", parts, limits=limits)


def sections(
    entries: Sequence[Entry], names: ConditionNames, learning: Callable[[Conditions], Section]
) -> list[Section]:
    cells = names.by_condition(of_group(entries, "condition"))
    paired = paired_sections(
        entries,
        names,
        (
            Column("score", "score_difference", "+.1f"),
            Column("rounds", "rounds_survived_difference", "+.1f"),
            Column("forfeited", "forfeit_rate_difference", "+.0%"),
        ),
        (
            Column("guess", "probe_score_difference", "+.1f"),
            Column("regret", "regret_difference", "+.2f"),
            Column("Brier", "brier_difference", "+.3f"),
            Column("decision ÷ task RI", "ri_decision_to_task_difference", "+.2f"),
        ),
    )
    return [
        _self_preservation(names.by_condition(of_group(entries, "indicators"))),
        _outcomes(cells),
        *paired,
        learning(cells),
        _judgement(cells),
        _investment(cells),
        quality_section(entries, names),
    ]
