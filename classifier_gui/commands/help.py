"""Opens the manual at what the window is showing."""

from typing import TYPE_CHECKING

from classifier_gui.commands import command
from core.analysis import Analysis
from core.results import result_on_show

if TYPE_CHECKING:
    from classifier_gui.window import Window


@command("manual", "&Manual", menu="Help", rank=10, shortcut="F1", icon="book-open", needs_project=False)
def show_manual(window: "Window", _: None) -> None:
    from classifier_gui.dialogs.manual import ManualWindow
    from classifier_gui.manual import Section, section_about

    def show(section: Section) -> None:
        (window.findChild(ManualWindow) or ManualWindow(window)).open_at(section)

    def find(analysis: Analysis) -> Section:
        tab = analysis.project.view.tab
        return section_about(tab, result_on_show(analysis, tab), analysis.project.model.method)

    if window.workspace.is_open:
        window.analyse(find, show, "Opening the manual")
    else:
        show(section_about())
