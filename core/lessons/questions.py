"""A lesson's questions, and a student's answers to them."""

import math
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

Kind = Literal["choice", "number", "text"]
FEWEST_DIGITS = 3  # That an answer may be rounded to.


@dataclass(frozen=True)
class Question:
    id: str  # Answers are kept under it, so they follow a question that is moved.
    kind: Kind
    prompt: str
    answer: str = ""  # The right choice, or a number or placeholder. Free text has none.
    choices: tuple[str, ...] = ()
    tolerance: float = 0.0  # In the answer's own units: percentage points, if it is a percentage.
    explanation: str = ""

    def __post_init__(self) -> None:
        if self.kind == "choice" and not 2 <= len(set(self.choices)) == len(self.choices):
            raise ValueError("A question needs at least two choices, all different.")
        if self.kind == "choice" and self.answer not in self.choices:
            raise ValueError("One of the choices must be marked as right.")
        if not 0 <= self.tolerance < math.inf:
            raise ValueError("A tolerance must be zero or more.")

    def is_right(self, given: str, key: str) -> bool | None:
        """`key` is the answer with its placeholder filled in. None if there is nothing to mark against."""
        if self.kind == "choice":
            return given == self.answer
        if self.kind == "text" or read_number(key) is None:
            return None
        return self._agrees(given, key, FEWEST_DIGITS)

    def is_too_rough(self, given: str, key: str) -> bool:
        """Whether it is the answer rounded to one digit too few, which should cost no try."""
        return (
            self.kind == "number" and self.is_right(given, key) is False and self._agrees(given, key, FEWEST_DIGITS - 1)
        )

    def _agrees(self, given: str, key: str, fewest_digits: int) -> bool:
        """A comma in `given` may stand for thousands or for decimals."""
        # 58.6% may be given as 58.6%, 58.6 or 0.586, and 0.586 as 58.6%.
        if key.endswith("%"):
            units = [1.0] if given.endswith("%") else [1.0, 100.0]
        else:
            units = [0.01 if given.endswith("%") else 1.0]
        # The key is rounded, and so is the figure that the student read, perhaps to another number of digits.
        wanted, rounded = read_number(key), "." in key
        for text, unit in product({given, given.replace(",", ".")}, units):
            if wanted is not None and (number := read_number(text)) is not None:
                of_given = unit * _rounding(text) if significant_digits(text) >= fewest_digits else 0
                allowed = max(self.tolerance, _rounding(key), of_given) if rounded else self.tolerance
                if abs(unit * number - wanted) <= allowed + 1e-9 * abs(wanted):
                    return True
        return False


def _rounding(text: str) -> float:
    """Half of the last place."""
    return 0 if "e" in text else 0.5 * 10.0 ** -len(text.removesuffix("%").partition(".")[2])


def significant_digits(text: str) -> int:
    return len("".join(filter(str.isdigit, text)).lstrip("0"))


def read_number(text: str) -> float | None:
    """A number as `core.wording` writes it. A percentage stays in percentage points."""
    try:
        number = float(text.removesuffix("%").replace(",", ""))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


@dataclass(frozen=True)
class Answer:
    question: str
    text: str = ""
    tries: tuple[str, ...] = ()  # Each text that was checked, in order.

    @property
    def checked(self) -> bool:
        return self.tries[-1:] == (self.text,)


@dataclass(frozen=True)
class Work:
    """What a student has written. It stands outside the history, so that Undo never takes an answer away."""

    student: str = ""
    answers: tuple[Answer, ...] = ()

    def answer_to(self, question: str) -> Answer:
        return next((answer for answer in self.answers if answer.question == question), Answer(question))

    def answering(self, question: str, text: str, check: bool = False) -> "Work":
        answer = replace(self.answer_to(question), text=text)
        if check and not answer.checked:
            answer = replace(answer, tries=(*answer.tries, text))
        return replace(self, answers=(*(each for each in self.answers if each.question != question), answer))
