"""What the app remembers between runs, apart from projects."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

APP_NAME = "Classifier Lab"
MOST_RECENT = 10


def stored() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "classifier-lab", "classifier-lab")


def data_folder() -> Path:
    """Where the log and the copies for crash recovery go."""
    folder = Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "classifier-lab"
    )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def recent_files() -> list[Path]:
    names = stored().value("recent", [], type=list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    stored().setValue("recent", [str(each) for each in paths][:MOST_RECENT])


def forget_files() -> None:
    stored().remove("recent")


def last_folder() -> Path:
    return next((path.parent for path in recent_files()), Path.home())
