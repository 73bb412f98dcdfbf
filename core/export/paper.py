"""The colours of a report, which is always dark on white."""

from core.figures import Color

# The window's light theme, in which a report's figures are drawn, starts from these.
COLORS = {
    "ink": "#1c2030",
    "muted": "#636979",
    "faint": "#e5e7ec",
    "surface": "#ffffff",
    "panel": "#f6f7f9",
    "accent": "#4f52c9",
    "warning": "#a86200",
    "error": "#c4302b",
}
NOTE_COLORS = {"info": "accent", "warning": "warning", "error": "error"}


def on_paper(color: Color, strength: float = 1.0) -> str:
    """A colour or a role as `#rrggbb`, thinned with white."""
    channels = bytes.fromhex(COLORS.get(color, color)[-6:])
    return "#" + bytes(round(255 - (255 - channel) * strength) for channel in channels).hex()


def tint(color: Color) -> str:
    return on_paper(color, 0.13)
