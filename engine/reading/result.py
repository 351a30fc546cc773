"""What the reader makes of a reply."""

from dataclasses import dataclass, field

from engine.fields import Values


@dataclass(frozen=True)
class Reading:
    """`values` is None exactly when there is a `problem`."""

    values: Values | None
    problem: str | None = None
    reasoning: str = ""
    spans: dict[str, tuple[int, int]] = field(default_factory=dict)
