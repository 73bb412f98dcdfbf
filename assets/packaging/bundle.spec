# PyInstaller's recipe for a folder that holds both programs and all that they need: `python run.py bundle`.
import re
import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from core import __version__

HERE = Path(SPECPATH)
ROOT = HERE.parents[1]
PROGRAMS = {"app": "classifier-gui", "cli": "classifier-cli"}

# Found by name as the program runs, or imported by compiled code, so no import statement leads to them.
WHOLE = ("core", "classifier_gui", "chardet", "narwhals", "pyreadstat", "python_calamine", "ziafont", "ziamath")
WITH_DATA = ("chardet", "latex2mathml", "ziafont", "ziamath")
LEFT_OUT = [
    *("_pytest", "hypothesis", "mypy", "pytest", "sklearn", "statsmodels", "tests"),
    *("IPython", "matplotlib", "pygments", "rich", "setuptools", "tkinter"),
    *("PySide6.QtNetwork", "pyarrow._azurefs", "pyarrow._gcsfs", "pyarrow._s3fs", "pyarrow.flight", "pyarrow.tests"),
]
# Files that PyInstaller's hooks gather and the app never loads.
UNUSED = re.compile(
    r"pyarrow/(include|includes|src|tests)/|pyarrow/.*\.(pxd|pxi|pyx|lib)$|libarrow_(azure|gcs|s3|(python_)?flight)"
    r"|Qt/translations/|plugins/(egldeviceintegrations|generic|networkinformation|tls)/"
    r"|libq(vnc|eglfs|linuxfb|minimalegl|vkkhrdisplay)|qpdf|virtualkeyboard|Qt6(EglF[Ss]|Network|Qml|Quick)"
)


def files_in(folder):
    paths = [path.relative_to(ROOT) for path in (ROOT / folder).rglob("*") if path.is_file()]
    wanted = [path for path in paths if path.suffix not in (".py", ".pyc") and "packaging" not in path.parts]
    return [(str(ROOT / path), str(path.parent)) for path in wanted]


def used(entries):
    return [entry for entry in entries if not UNUSED.search(f"{Path(entry[0]).as_posix()} {Path(entry[1]).name}")]


def draw_icon(suffix, pixels):
    path = str(Path(workpath, f"app{suffix}"))
    reader = QImageReader(str(ROOT / "assets" / "icons" / "app.svg"))
    reader.setScaledSize(QSize(pixels, pixels))
    if not reader.read().save(path):
        sys.exit(f"The icon could not be written to {path}.")
    return path


icon = {"win32": draw_icon(".ico", 256), "darwin": draw_icon(".icns", 512)}.get(sys.platform)
found = Analysis(
    [str(ROOT / "classifier_gui" / f"{script}.py") for script in PROGRAMS],
    pathex=[str(ROOT)],
    hiddenimports=[module for package in WHOLE for module in collect_submodules(package)],
    datas=[*files_in("assets"), *files_in("docs"), *(each for name in WITH_DATA for each in collect_data_files(name))],
    excludes=LEFT_OUT,
)
modules = PYZ(found.pure)
programs = [
    EXE(
        modules,
        [entry for entry in found.scripts if entry[0] == script or entry[0] not in PROGRAMS],
        exclude_binaries=True,
        name=name,
        console=script == "cli",
        icon=icon,
    )
    for script, name in PROGRAMS.items()
]
folder = COLLECT(*programs, used(found.binaries), used(found.datas), name="classifier-lab")

if sys.platform == "darwin":
    project = "org.classifier-lab.project"
    BUNDLE(
        folder,
        name="Classifier Lab.app",
        icon=icon,
        bundle_identifier="org.classifier-lab.app",
        version=__version__,
        info_plist={
            "CFBundleExecutable": PROGRAMS["app"],
            "LSBackgroundOnly": False,  # PyInstaller would take this from the console program.
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {"CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner", "LSItemContentTypes": [project]}
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": project,
                    "UTTypeDescription": "Classifier Lab project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["clab"]},
                }
            ],
        },
    )
else:
    shutil.copytree(HERE / ("windows" if sys.platform == "win32" else "linux"), folder.name, dirs_exist_ok=True)
