"""Commands that open the simulator."""

from typing import TYPE_CHECKING

from classifier_gui.commands import command
from core.simulation.presets import USUAL_PRESET
from core.simulation.projects import simulated_project

if TYPE_CHECKING:
    from classifier_gui.window import Window


@command("simulate", "New si&mulation", menu="File", rank=25, icon="dice-five", needs_project=False)
def simulate(window: "Window", preset: str | None) -> None:
    window.open_project(simulated_project(preset or USUAL_PRESET))


@command("teach-simulate", "New si&mulation", menu="Teach", rank=20, icon="dice-five", needs_project=False)
def simulate_to_teach(window: "Window", _: None) -> None:
    window.run_command("simulate")
