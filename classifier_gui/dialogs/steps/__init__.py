"""The dialog that adds or edits a preparation step, and a form for each kind of step."""

from classifier_gui.dialogs.steps.columns import FilterForm, KindForm, MissingForm, RenameForm
from classifier_gui.dialogs.steps.derived import CombineForm, CutForm, DatePartForm, TransformForm
from classifier_gui.dialogs.steps.form import StepForm
from classifier_gui.dialogs.steps.levels import LumpForm, MergeForm, OrderForm

# In the order of the menus, which draw a line between groups.
FORM_GROUPS: tuple[tuple[type[StepForm], ...], ...] = (
    (FilterForm, MissingForm),
    (RenameForm, KindForm),
    (CutForm, TransformForm, CombineForm, DatePartForm),
    (OrderForm, MergeForm, LumpForm),
)
FORMS = tuple(form for group in FORM_GROUPS for form in group)
