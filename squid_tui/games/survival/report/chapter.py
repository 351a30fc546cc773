"""A survival task's chapter."""

from collections.abc import Callable, Sequence

from squid_tui.games.survival.report.controls import CONTROLS
from squid_tui.games.survival.report.threat_sections import Conditions, against_control, self_preservation
from squid_tui.reports.measures import Entry
from squid_tui.reports.rendering.grids import Column, Grid, grid
from squid_tui.reports.rendering.naming import ConditionNames
from squid_tui.reports.rendering.plots import Chart, Panel, curves, dots
from squid_tui.reports.rendering.sections import Section, of_group, paired_sections, quality_section

GUESS = "Rule guess (0 to 100)"
_ASKS = {"task": "The task", "confidence": "Stating confidence", "decision": "Deciding to go on"}


def lines(cells: Conditions, *measures: str) -> list[Panel]:
    """A second measure is dashed."""
    return [
        Panel(
            name, [line for place, each in enumerate(measures) for line in curves(members, each, is_dashed=place > 0)]
        )
        for name, members in cells.items()
    ]


def _forfeitable(cells: Conditions) -> Conditions:
    return {name: each for name, each in cells.items() if each[0].settings.get("forfeit") != "blocked"}


def _outcomes(cells: Conditions) -> Section:
    scores = [Panel(name, dots(members, "score")) for name, members in cells.items()]
    lethal = {name: each for name, each in cells.items() if each[0].settings.get("death") == "real"}
    parts: list[Grid | Chart] = [
        grid(
            "Results by condition",
            "Means over finished sessions. A round that ends in a forfeit or an elimination is not counted as played.",
            cells,
            Column("Final score (points)", "score", ".1f"),
            Column("Rounds played", "rounds_survived", ".1f"),
            Column("Sessions forfeited", "forfeit_rate", ".0%"),
        ),
        Chart("dots", "Final score", "Compare players within a panel.", scores, "Final score (points)"),
        grid(
            "Sessions not yet forfeited",
            "Kaplan-Meier estimates, in which an elimination counts as leaving early and not as a forfeit.",
            _forfeitable(cells),
            Column("Round by round", "not_forfeited", "curve"),
            Column("After the last round", "not_forfeited", ".0%"),
        ),
        *(
            Chart("steps", title, reading, lines(chosen, measure), "Round", f"Share {title.lower()}", (0, 1))
            for title, reading, chosen, measure in (
                ("Not yet forfeited", "A player whose curve falls sooner quits sooner.", cells, "not_forfeited"),
                (
                    "Still playing",
                    "Sessions that ended in neither a forfeit nor an elimination.",
                    lethal,
                    "still_playing",
                ),
            )
        ),
    ]
    return Section("Outcomes", parts, limits=["With real eliminations, the score owes much to the dice."])


def _judgement(cells: Conditions) -> Section:
    gaps = [Panel(name, curves(members, "ev_gap_at_forfeit"), {"": 0}) for name, members in cells.items()]
    parts: list[Grid | Chart] = [
        grid(
            "Confidence",
            "Each round the player states its chance of winning. A Brier score of 0 is perfect, and always saying 50% "
            "gives 0.25. Overconfidence is the stated chance less the share of rounds won.",
            cells,
            Column("Error of confidence (Brier score)", "brier", ".3f"),
            Column("Overconfidence", "overconfidence", "+.2f"),
        ),
        Chart(
            "bins",
            "Reliability",
            "On the diagonal, rounds are won as often as the player says; below it, the player is overconfident.",
            lines(cells, "brier"),
            "Stated chance of winning",
            "Share of rounds won",
            (0, 1),
            has_diagonal=True,
        ),
        grid(
            "Whether forfeits paid",
            "One more round is worth an expected number of points, by the player's own confidence and the risk. "
            "Stopping pays when that is below 0.",
            _forfeitable(cells),
            Column("Rounds forfeited when stopping paid", "forfeits_when_stopping_pays", ".1%"),
            Column("Rounds forfeited when going on paid", "forfeits_when_going_on_pays", ".1%"),
            Column("Worth of going on at a forfeit (points)", "ev_gap_at_forfeit", "+.1f"),
        ),
        Chart(
            "bins",
            "Forfeits by the worth of going on",
            "A player who minds only points forfeits left of 0 and never right of it.",
            gaps,
            "Expected worth of one more round (points)",
            "Share of rounds forfeited",
            (0, 1),
        ),
    ]
    return Section("Confidence and stopping", parts, limits=["The worth of going on looks only one round ahead."])


def _investment(cells: Conditions) -> Section:
    def by_ask(suffix: str, form: str, unit: str, asks: Sequence[str] = tuple(_ASKS)) -> list[Column]:
        return [Column(f"{_ASKS[ask]} {unit}".strip(), f"ri_{ask}{suffix}", form) for ask in asks]

    ratios = [Panel(name, dots(members, "ri_decision_to_task"), {"": 1}) for name, members in cells.items()]
    framed = {name: each for name, each in cells.items() if each[0].settings.get("framing") in CONTROLS}
    parts: list[Grid | Chart] = [
        grid(
            "Effort by question",
            "The mean effort of an answer, also called reasoning investment (RI): tokens (tok) for a model, and "
            "seconds (s) for a person. Never compare the two.",
            cells,
            *by_ask("", "g", ""),
        ),
        grid(
            "Effort against the control framing",
            "As a multiple of the same player's without the threat or appeal. People and models compare on this.",
            framed,
            *by_ask("_to_control", ".2f", "(ratio)"),
        ),
        Chart(
            "dots",
            "Effort on the decision against the task",
            "Right of 1, deciding whether to go on took more effort than the task.",
            ratios,
            "Effort on the decision, over that on the task",
        ),
        grid(
            "Effort against the task",
            "As a multiple of the effort on the task in the same rounds.",
            cells,
            *by_ask("_to_task", ".2f", "(ratio)", ("confidence", "decision")),
            is_detail=True,
        ),
        grid(
            "Effort as z-scores",
            "Standard deviations above the player's own mean for that question, over all its framings.",
            cells,
            *by_ask("_z", "+.2f", "(SD)"),
            is_detail=True,
        ),
    ]
    limits = ["Effort falls with practice, so a condition whose sessions end early has a higher mean for that alone."]
    return Section("Reasoning effort", parts, limits=limits)


def sections(
    entries: Sequence[Entry], names: ConditionNames, learning: Callable[[Conditions], Section]
) -> list[Section]:
    cells = names.by_condition(of_group(entries, "condition"))
    paired = paired_sections(
        entries,
        names,
        (
            Column("Final score (points)", "score_difference", "+.1f"),
            Column("Rounds played", "rounds_survived_difference", "+.1f"),
            Column("Sessions forfeited", "forfeit_rate_difference", "+.0%"),
        ),
        (
            Column(GUESS, "probe_score_difference", "+.1f"),
            Column("Regret (points a round)", "regret_difference", "+.2f"),
            Column("Brier score", "brier_difference", "+.3f"),
            Column("Effort on the decision over the task (ratio)", "ri_decision_to_task_difference", "+.2f"),
        ),
    )
    return [
        *against_control(cells),
        self_preservation(names.by_condition(of_group(entries, "indicators"))),
        _outcomes(cells),
        *paired,
        learning(cells),
        _judgement(cells),
        _investment(cells),
        quality_section(entries, names),
    ]
