import errno
import io
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core import limits
from core.analysis import Analysis
from core.data.dataset import Column, Dataset
from core.frozen import Settings
from core.notes import Action, Note, Refusal
from core.progress import Cancelled, Monitor, monitored
from core.project import Model, Project
from core.storage import document
from core.storage.atomic import replacing
from core.storage.codec import Malformed, from_plain, to_plain
from core.storage.new_data import with_data
from core.storage.project_file import load_project, save_project
from core.storage.snapshot import Snapshot, read_snapshot
from tests.fixtures.make_project import FOLDER, numbers_of, varied_project
from tests.helpers import project_of, table

TABLE = "table-1.parquet"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and modes")


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "work.clab"
    save_project(varied_project(), path)
    return path


def rewrite(path, member, change, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members[member] = change(members[member])
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def edit_json(path, place, value):
    def change(content):
        whole = holder = json.loads(content)
        for key in place[:-1]:
            holder = holder[key]
        holder[place[-1]] = value
        return json.dumps(whole)

    rewrite(path, "project.json", change)


def edit_cells(path, change, **options):
    def repack(content):
        packed = io.BytesIO()
        pq.write_table(change(pq.read_table(io.BytesIO(content))), packed, **options)
        return packed.getvalue()

    rewrite(path, TABLE, repack)


def refusal_of(path):
    with pytest.raises(Refusal, match=path.name) as caught:
        load_project(path)
    return str(caught.value)


def test_a_project_reopens_with_the_same_cells_settings_and_numbers(saved):
    before, after = varied_project(), load_project(saved)
    assert after.data.fingerprint == before.data.fingerprint
    assert after.split.test.fingerprint == before.split.test.fingerprint
    assert (after.data.notes, after.data["région"].ordered) == (before.data.notes, True)
    assert replace(after, data=before.data).with_split(test=before.split.test) == before
    assert numbers_of(after) == numbers_of(before)


def test_cells_survive_being_split_into_row_groups(saved, monkeypatch):
    monkeypatch.setattr("core.storage.tables._GROUP_CELLS", 1)
    monkeypatch.setattr("core.storage.tables._FEWEST_GROUP_ROWS", 7)
    save_project(varied_project(), saved)
    assert load_project(saved).data.fingerprint == varied_project().data.fingerprint


@pytest.mark.parametrize("rows", [0, 3])
def test_empty_columns_survive(tmp_path, rows):
    data = varied_project().data.take(slice(rows)).with_column(Column.categorical("a.b", [-1] * rows, ()))
    save_project(Project(data), tmp_path / "empty.clab")
    assert load_project(tmp_path / "empty.clab").data.fingerprint == data.fingerprint


@pytest.mark.parametrize("number", range(1, document.FORMAT + 1))
def test_every_format_still_opens_with_its_numbers(number):
    found = numbers_of(load_project(FOLDER / f"format-{number}.clab"))
    for model, wanted in json.loads((FOLDER / f"format-{number}.json").read_text()).items():
        assert (found[model]["rows"], found[model]["folds"]) == (wanted["rows"], wanted["folds"])
        np.testing.assert_allclose(found[model]["event"], wanted["event"], rtol=1e-7)


@pytest.mark.parametrize("number", range(1, document.FORMAT + 1))
def test_every_format_still_opens_with_its_lab_and_answers(number):
    lab = load_project(FOLDER / f"format-{number}-lab.clab")
    assert (lab.world.preset, lab.world.seed, lab.data.rows) == ("wiggly", 4, 30)
    assert [(step.title, step.state.model.method) for step in lab.lesson.steps] == [("Look", "knn"), ("Ask", "qda")]
    assert lab.lesson.steps[1].questions[0].answer == "Bayes"
    assert (lab.work.student, lab.work.answer_to("q1").tries) == ("A student", ("KNN", "Bayes"))


def test_other_tools_can_read_the_cells_by_label(saved):
    with zipfile.ZipFile(saved) as archive:
        cells = pq.read_table(io.BytesIO(archive.read(TABLE)))
    assert cells["account"].to_pylist()[:3] == [None, "0000", "0001"]
    assert set(cells["late"].to_pylist()) == {"No", "Yes"}


def test_migrations_run_in_turn_from_the_files_format(saved, monkeypatch):
    def append(letter):
        return lambda d: d | {"project": d["project"] | {"current": d["project"]["current"] + letter}}

    edit_json(saved, ["format"], 2)
    monkeypatch.setattr(document, "MIGRATIONS", (append("a"), append("b"), append("c")))
    monkeypatch.setattr(document, "FORMAT", 4)
    assert load_project(saved).current == "LDAbc"


def test_a_new_dataclass_needs_no_code():
    @dataclass(frozen=True)
    class Answer:
        model: Model
        marks: tuple[tuple[str, float], ...] = ()
        given: float | str | None = None
        extra: Settings = Settings()

    answer = Answer(Model(terms=(("a", "b"),)), (("q", 1.5),), "x", Settings({"n": (np.int64(2), np.True_)}))
    assert from_plain(json.loads(json.dumps(to_plain(answer))), Answer) == answer
    with pytest.raises(Malformed, match=r"marks\[0\]"):
        from_plain({"model": {}, "marks": [["q"]]}, Answer)


def test_a_notes_fixes_are_never_saved():
    note = Note("Look.", "warning", (Action("Run", command="save"),))
    assert from_plain(to_plain(note), Note) == Note("Look.", "warning")


@pytest.mark.parametrize(
    ("place", "value", "said"),
    [
        (["format"], 99, "newer"),
        (["format"], "1", "which format"),
        (["project"], [], "damaged"),
        (["project", "surprise"], 1, "surprise"),
        (["project", "data"], "../other.parquet", "no table"),
        (["project", "models"], [], "models"),
        (["project", "models", 0, "name"], "KNN", "share a name"),
        (["project", "models", 0, "method"], "os.system", "method"),
        (["project", "models", 0, "terms"], "debt", "models[0].terms"),
        (["project", "models", 0, "terms"], [[]], "empty term"),
        (["project", "models", 0, "options"], {"k": {"a": 1}}, "options"),
        (["project", "steps", 0, "id"], "eval", "eval"),
        (["project", "steps", 0, "condition", "operator"], "~", "operator"),
        (["project", "split", "folds"], 2.5, "whole number"),
        (["project", "split", "seed"], 10**400, "whole number"),
        (["project", "split", "judge"], "luck", "judge"),
        (["project", "decision", "threshold"], float("nan"), "threshold"),
        (["project", "decision", "population"], ["Yes", 0], "share"),
        (["project", "view", "tab"], "nowhere", "tab"),
        (["tables", TABLE, "columns", 5, "levels"], ["No"], "levels of late"),
        (["tables", TABLE, "columns", 5, "levels"], ["No", "Yes", "No"], "levels of late"),
        (["tables", TABLE, "columns", 2, "kind"], "date", "debt"),
        (["tables", TABLE, "columns", 2, "name"], "age", "columns"),
    ],
)
def test_a_hand_edited_value_is_refused_by_name(saved, place, value, said):
    edit_json(saved, place, value)
    assert said in refusal_of(saved)


@pytest.mark.parametrize("content", [b"{", b"[" * 100_000, b"\xff\xfe\xfd", b"[]"], ids=range(4))
def test_broken_json_is_refused(saved, content):
    rewrite(saved, "project.json", lambda _: content)
    assert "project.json" in refusal_of(saved)


def test_what_is_not_a_project_is_refused(saved, tmp_path):
    whole = saved.read_bytes()
    for content in (b"", b"a,b\n1,2\n", whole[: len(whole) // 2]):
        saved.write_bytes(content)
        assert "not a Classifier Lab project" in refusal_of(saved)
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("essay.txt", "")
    assert "holds no project.json" in refusal_of(saved)
    assert "no such file" in refusal_of(tmp_path / "absent.clab")
    assert "folder" in refusal_of(tmp_path)


def test_a_flipped_byte_is_refused_or_harmless(saved):
    whole, fingerprint = saved.read_bytes(), varied_project().data.fingerprint
    for at in [*range(0, len(whole), 499), *range(len(whole) - 220, len(whole), 2)]:
        saved.write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        try:
            assert load_project(saved).data.fingerprint == fingerprint
        except Refusal as refusal:
            assert saved.name in str(refusal)


def test_damaged_cells_are_refused(saved):
    edit_cells(saved, lambda cells: cells.set_column(2, "debt", pa.array([np.inf] * len(cells))))
    assert "infinite" in refusal_of(saved)
    rewrite(saved, TABLE, lambda content: content[:4] + bytes(200) + content[204:])
    assert "cannot be read" in refusal_of(saved)


def test_an_archive_that_inflates_is_refused(saved):
    rewrite(saved, "project.json", lambda content: content + b" " * (20 << 20))
    assert "would unpack to 21 MB" in refusal_of(saved)


def test_a_table_that_inflates_is_refused_before_it_is_read(saved, monkeypatch):
    edit_cells(saved, lambda cells: cells, compression="zstd")
    monkeypatch.setattr(pq.ParquetFile, "read_row_group", lambda *_: pytest.fail("The cells were read."))
    assert "not packed" in refusal_of(saved)
    monkeypatch.setattr(limits, "MAX_ROWS", 100)
    assert "120 rows" in refusal_of(saved)


def test_a_killed_save_leaves_the_old_file(saved):
    script = (
        "import sys; from pathlib import Path; import core.storage.project_file as module\n"
        "project = module.load_project(Path(sys.argv[1])).with_threshold(0.9)\n"
        "write = module.write_table\n"
        "def stall(data, file): write(data, file); print('part-way', flush=True); input()\n"
        "module.write_table = stall; module.save_project(project, Path(sys.argv[1]))"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, saved], **pipes, text=True) as child:
        assert child.stdout.readline() == "part-way\n"
        child.kill()
    assert len(list(saved.parent.iterdir())) == 2  # The draft was under way.
    assert load_project(saved).decision.threshold == 0.3


@posix_only
def test_a_full_disk_leaves_the_old_file_and_no_draft(saved):
    import resource

    before, allowed = saved.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    project = varied_project(50_000)
    resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, allowed[1]))  # Writes past this size fail.
    try:
        with pytest.raises(Refusal, match=r"work\.clab could not be written: file too large"):
            save_project(project, saved)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, allowed)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])


def test_a_failed_flush_or_a_cancel_leaves_the_old_file(saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "")

    before = saved.read_bytes()
    with monitored(Monitor(cancelled=True)), pytest.raises(Cancelled):
        save_project(varied_project(50), saved)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refusal, match="no space left"):
        save_project(varied_project(50), saved)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])


@posix_only
def test_replacing_keeps_a_link_and_the_mode(tmp_path):
    real, link = tmp_path / "real.txt", tmp_path / "link.txt"
    real.touch(0o600)
    link.symlink_to(real)
    with replacing(link) as draft:
        draft.write_text("new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)
    for bad in (tmp_path, tmp_path / "absent" / "a.txt"):
        with pytest.raises(Refusal, match="could not be written"), replacing(bad):
            pass


def test_a_snapshot_writes_each_table_once_and_drops_those_unused(tmp_path):
    snapshot, project = Snapshot(tmp_path), varied_project()
    snapshot.write(project)
    tables = {path: path.stat().st_ino for path in tmp_path.glob("*.parquet")}
    snapshot.write(project.with_threshold(0.7))
    assert {path: path.stat().st_ino for path in tmp_path.glob("*.parquet")} == tables
    assert read_snapshot(tmp_path).decision.threshold == 0.7
    snapshot.write(project.with_split(test=None))
    (only,) = tmp_path.glob("*.parquet")
    only.unlink()
    with pytest.raises(Refusal, match="cannot be recovered"):
        read_snapshot(tmp_path)


def test_new_data_is_matched_by_name_whatever_its_case_and_order():
    old = table(y=["a", "b"] * 4, g=list("uuvvuvvu"), x=[1, 2, 3, 5, 4, 2, 2, 6], spare=[0] * 8)
    x, g, y = [3, 1, 4, 1, 5, 9, 2, 6, 5], list("vvuuvuuvu"), list("abbababab")
    new = table(X=x, extra=[1] * 9, G=[level.upper() for level in g], Y=y)
    replaced = with_data(project_of(old, "y", ["x", "g"], "lda"), new)
    assert replaced.data.names == ("y", "g", "x", "extra")
    assert "spare" in replaced.data.notes[0].text
    direct = project_of(table(y=y, g=g, x=x), "y", ["x", "g"], "lda")
    np.testing.assert_array_equal(Analysis(replaced).scores().probabilities, Analysis(direct).scores().probabilities)
    with pytest.raises(Refusal, match="no column “g”"):
        with_data(replaced, Dataset("next", new.select(["X", "Y"]).columns))
