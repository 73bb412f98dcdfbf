"""Sets a small part of LaTeX as outlines, which look the same on screen, in a web page and in a PDF."""

import re
import threading
import warnings
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

from core.notes import Refusal

_SIZE = 17
_LONGEST = 400
_DEEPEST = 6  # The typesetter's time grows exponentially with the nesting.
_COMMANDS = re.compile(
    "alpha|beta|gamma|delta|epsilon|eta|theta|kappa|lambda|mu|nu|pi|rho|sigma|tau|phi|chi|psi|omega|"
    "Gamma|Delta|Theta|Lambda|Pi|Sigma|Phi|Omega|frac|sqrt|sum|prod|int|log|ln|exp|max|min|arg|Pr|hat|bar|tilde|"
    "text|mathrm|mathbf|left|right|mid|cdot|cdots|ldots|times|pm|le|leq|ge|geq|lt|gt|ne|neq|approx|sim|propto|"
    "in|to|infty|top|ell|partial|quad|qquad|[,; {}%|]"
)
_lock = threading.Lock()  # The typesetter reads its font through one shared file position.


@dataclass(frozen=True)
class Formula:
    source: str
    outlines: str
    width: float
    height: float

    def svg(self, color: str) -> bytes:
        # In a PDF, Qt would stroke the outlines too, unless the stroke has no width.
        return self.outlines.replace("<svg ", f'<svg color="{color}" stroke-width="0" ', 1).encode()

    def fitted(self, room: float, scale: float) -> tuple[float, float]:
        """The width and height at a scale, or smaller if that is too wide."""
        scale = min(scale, room / self.width)
        return self.width * scale, self.height * scale


@lru_cache(maxsize=256)
def typeset(source: str) -> Formula:
    """Only the listed commands pass, so a formula can hold no link, image, colour or macro."""
    _check(source)
    # The converter copies these two signs into XML as they are.
    latex = source.replace("<", r"\lt ").replace(">", r"\gt ")
    with _lock:
        typesetter = _typesetter()
        try:
            drawing = typesetter.Latex(latex, size=_SIZE)
            outlines, (width, height) = drawing.svg(), drawing.getsize()
        except Exception:  # Its errors share no narrower base.
            raise Refusal(f"The formula “{source}” is incomplete or has a part out of place.") from None
    margins = 2 * drawing.margin
    return Formula(source, outlines, max(1.0, width + margins), height + margins)


def _check(source: str) -> None:
    if len(source) > _LONGEST:
        raise Refusal(f"A formula may have at most {_LONGEST} characters.")
    for word in re.findall(r"\\[a-zA-Z]+|\\.|[&#]", source):
        if not _COMMANDS.fullmatch(word[1:]):
            raise Refusal(f"A formula cannot use “{word}”.")
    openings = [1 if mark in ("{", r"\left") else -1 for mark in re.findall(r"[{}]|\\left|\\right", source)]
    if sum(openings) or min(accumulate(openings), default=0) < 0:
        raise Refusal(f"The brackets of the formula “{source}” do not pair up.")
    # These commands nest without braces too.
    unbraced = len(re.findall(r"\\(?:frac|sqrt|hat|bar|tilde|mathrm|mathbf)(?!\{)", source))
    if max(accumulate(openings), default=0) + unbraced > _DEEPEST:
        raise Refusal(f"A formula may be nested at most {_DEEPEST} deep.")


@cache
def _typesetter() -> Any:
    # It finds its font by a call that Python 3.11 deprecates.
    warnings.filterwarnings("ignore", "path is deprecated", DeprecationWarning)
    import ziamath

    ziamath.config.svg2 = False  # Qt reads only the older SVG.
    ziamath.config.math.color = "currentColor"
    return ziamath
