"""The app's colours. Nothing is told by colour alone."""

from textual.theme import Theme

PINK = "#ff5c93"
TEAL = "#2fd6b5"
GOLD = "#ffcf5c"
BLUE = "#7db5ff"
VIOLET = "#c9a2ff"
INK = "#e9e6ee"
MUTED = "#9b97a8"
FAINT = "#4d4a5a"
PANEL = "#2a2739"
NIGHT = "#12111a"

THEME = Theme(
    name="squid",
    primary=PINK,
    secondary=TEAL,
    accent=GOLD,
    success=TEAL,
    warning=GOLD,
    error=PINK,
    foreground=INK,
    background=NIGHT,
    surface="#1d1b29",
    panel=PANEL,
    variables={"muted": MUTED, "faint": FAINT},
)
