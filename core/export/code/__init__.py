"""The current model as code for other tools: a script that fits it again, or a query that scores with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from core.analysis import Analysis
from core.data.dataset import Column
from core.export.code.data_file import is_clean_copy, write_data
from core.export.code.dialects import PYTHON, Dialect, R
from core.export.code.plan import Plan, plain_name
from core.export.code.scripts import write_script
from core.export.code.sql import scoring_query
from core.notes import Refusal
from core.storage.atomic import replacing


@dataclass(frozen=True)
class Language:
    id: str
    label: str
    suffix: str
    dialect: Dialect | None = None  # Of a language that gets a script.


LANGUAGES = {
    language.id: language
    for language in (
        Language("r", "R", ".R", R),
        Language("python", "Python", ".py", PYTHON),
        Language("sql", "SQL", ".sql"),
    )
}


@dataclass(frozen=True, eq=False)
class Code:
    text: str
    data_name: str = ""  # The file that the code reads, if any.
    data: Mapping[str, Column] = field(default_factory=dict)


def usual_name(analysis: Analysis, language: Language) -> str:
    return plain_name(f"{Path(analysis.project.data.name).stem} {analysis.model.name}", ()).lower() + language.suffix


def code_for(analysis: Analysis, language: Language, file_name: str = "") -> Code:
    """The data's file is named after the script's, so that the scripts of two models can share a folder."""
    if language.dialect is None:
        return Code(scoring_query(analysis))
    data_name = f"{Path(file_name or usual_name(analysis, language)).stem}_data.csv"
    plan = Plan(analysis, language.dialect)
    return Code(write_script(analysis, plan, language.id, language.dialect, data_name), data_name, plan.file)


def save_code(analysis: Analysis, language: Language, path: Path) -> list[Path]:
    """Write the code, and beside it any data that it reads. Gives the files written."""
    code = code_for(analysis, language, path.name)
    with replacing(path) as draft:
        draft.write_bytes(code.text.encode())
        if not code.data_name:
            return [path]
        # The user chose the script's name but not this one, which their own data may well have.
        beside = path.with_name(code.data_name)
        if beside.is_file() and (beside.name == analysis.project.data.name or not is_clean_copy(beside)):
            raise Refusal(f"The script's copy of the data would replace {beside.name}. Give the script another name.")
        with replacing(beside) as data_draft:
            write_data(code.data, data_draft)
    return [path, beside]
