"""Colours, fonts and icons. The widgets and the plots read the same theme."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from assets import asset
from core.export import paper

GAP = 8
SCROLL_BAR_WIDTH = 10
_TYPE_SIZES = {"tiny": 11, "small": 12, "body": 13, "lead": 14, "heading": 17, "title": 28}


@dataclass(frozen=True)
class Theme:
    surface: str
    panel: str
    hover: str
    faint: str
    outline: str
    disabled: str
    muted: str
    ink: str
    accent: str
    on_accent: str
    selection: str
    warning: str
    warning_tint: str
    error: str
    error_tint: str
    dark: bool = False
    scale: float = 1.0  # Of type, lines and markers.

    def color(self, name: str, opacity: float = 1.0) -> QColor:
        """The colour of a role, or of a `#rrggbb` string."""
        color = QColor(name if name.startswith("#") else getattr(self, name))
        color.setAlphaF(opacity)
        return color

    def font(self, size: str = "body", strong: bool = False) -> QFont:
        return QFont(_font(self.px(_TYPE_SIZES[size]), strong, even_digits=False))

    def number_font(self, size: str = "body", strong: bool = False) -> QFont:
        """Digits of equal width, which line up in columns and hold still while they change."""
        return QFont(_font(self.px(_TYPE_SIZES[size]), strong, even_digits=True))

    @property
    def enlarged(self) -> bool:
        """For presenting, that is."""
        return self.scale > 1

    def px(self, length: float) -> int:
        return round(length * self.scale)


LIGHT = Theme(
    **paper.COLORS,
    dark=False,
    scale=1.0,
    hover="#eceef2",
    outline="#cdd1da",
    disabled="#a4a9b5",
    on_accent="#ffffff",
    selection="#e9eafb",
    warning_tint="#fdf3de",
    error_tint="#fdecea",
)
DARK = Theme(
    surface="#1b1d24",
    panel="#23262f",
    hover="#2f333f",
    faint="#323642",
    outline="#484d5c",
    disabled="#687082",
    muted="#a0a6b6",
    ink="#e9ebf1",
    accent="#9295f7",
    on_accent="#15162b",
    selection="#33365a",
    warning="#f0b454",
    warning_tint="#3a3020",
    error="#ff8d85",
    error_tint="#42262a",
    dark=True,
)


class _Themes(QObject):
    changed = Signal()
    current = LIGHT


themes = _Themes()
# Icons read these as they paint, so changing them in place recolours every icon.
_icon_colors = {role: LIGHT.color(role) for role in ("ink", "muted", "accent", "warning", "error", "disabled")}


def current() -> Theme:
    return themes.current


@cache
def _font_family() -> str:
    """The bundled font makes layouts the same everywhere, and gives a machine with no fonts readable reports."""
    for path in asset("fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(path))
    return "Inter"


@cache
def _font(pixels: int, strong: bool, even_digits: bool) -> QFont:
    """Copies of one font share its lookup in the font database, which every cell of a table would repeat."""
    font = QFont(_font_family())
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    if even_digits:
        font.setFeature(QFont.Tag("tnum"), 1)
    return font


def icon(name: str, role: str = "muted") -> QIcon:
    """A Phosphor icon by name, such as `folder-open`."""
    return QIcon(_icon_font().icon(f"ph.{name}", color=_icon_colors[role], color_disabled=_icon_colors["disabled"]))


@cache
def _icon_font() -> Any:
    """`qtawesome.icon` would check and load a dozen fonts, and on Windows install them too."""
    import qtawesome

    folder = Path(qtawesome.get_fonts_info()[0])
    font, names = (next(folder.glob(f"phosphor*.{suffix}")).name for suffix in ("ttf", "json"))
    return qtawesome.IconicFont(("ph", font, names, str(folder)))


def apply(theme: Theme) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if app.styleSheet() and theme == themes.current:
        return
    themes.current = theme
    for role, color in _icon_colors.items():
        color.setRgba(theme.color(role).rgba())
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setFont(theme.font())
    app.setPalette(_palette(theme))
    sizes = {name: theme.px(size) for name, size in {**_TYPE_SIZES, "box": 14, "icon": 16, "tool": 18}.items()}
    # Enlarged tabs stand closer, or they would not all fit.
    sizes["tab_gap"], sizes["segment_gap"] = (5, 3) if theme.enlarged else (8, 6)
    sizes["tab"] = max(_TYPE_SIZES["lead"], sizes["body"])
    sheet = Template(asset("style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(theme), icons=asset("icons").as_posix(), bar=SCROLL_BAR_WIDTH, **sizes))
    themes.changed.emit()


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(theme.color("panel"), theme.color("panel"))
    text_roles = (role.WindowText, role.Text, role.ButtonText)
    for name, roles in {
        "ink": (*text_roles, role.HighlightedText, role.ToolTipBase),
        "surface": (role.Base, role.ToolTipText),
        "panel": (role.AlternateBase,),
        "selection": (role.Highlight,),
        "accent": (role.Accent, role.Link),
        "muted": (role.PlaceholderText,),
    }.items():
        for each in roles:
            palette.setColor(each, theme.color(name))
    for each in text_roles:
        palette.setColor(QPalette.ColorGroup.Disabled, each, theme.color("disabled"))
    return palette
