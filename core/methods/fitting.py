"""Fits any method, after the checks that they all share."""

from core import wording
from core.design import Design
from core.fixes import use_method
from core.frozen import Settings
from core.methods import usual_method
from core.methods.contract import Fit, Method
from core.notes import Action, Refusal


def fit_method(method: Method, design: Design, settings: Settings, start: Fit | None = None) -> Fit:
    classes = len(design.classes)
    if not method.takes(classes):
        needed = f"{method.fewest_classes} classes" + ("" if method.most_classes == 2 else " or more")
        instead = usual_method(classes)
        raise Refusal(
            f"{method.label} takes {needed}, and {design.response} has {classes}: {wording.listing(design.classes)}.",
            use_method(f"Use {instead.label.lower()}", instead.id),
        )
    if method.needs_order and not design.ordered:
        raise Refusal(
            f"{method.label} needs the order of the classes of {design.response} "
            f"({wording.listing(design.classes)}), from lowest to highest.",
            Action("Set the order…", command="order-classes", flag="--levels LOWEST ... HIGHEST"),
        )
    return method.fit(design, settings, start)
