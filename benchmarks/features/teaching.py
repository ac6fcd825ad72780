"""What staff send through the pages and the API."""

import re
from functools import partial
from typing import Any

from python_calamine import CalamineWorkbook

from benchmarks.browser import Reply, require
from benchmarks.features.files import NEWCOMERS, bank_of, roster_of
from benchmarks.measuring import API, PAGE, Feature
from benchmarks.sites import INSTRUCTOR
from benchmarks.stage import Stage
from courseapp.lms.exports import FORMATS

BANK_SIZE = 200
REASON = {"reason": "A benchmark."}


def fill_in(stage: Stage, address: str, typed: dict[str, Any], *, is_task: bool = False) -> Reply:
    """Time the sending of a page's form, up to the page that it leads to."""
    staff, path = stage.staff, stage.path(address)
    fields = staff.get(path).form("main form[method=post]:not([action])") | typed
    with stage.timing(is_task=is_task):
        return staff.wait(staff.post(path, fields))


def require_whole_class(stage: Stage, export: bytes) -> None:
    if export.startswith(b"PK"):
        (file := stage.scratch() / "marks.xlsx").write_bytes(export)
        rows = CalamineWorkbook.from_path(file).get_sheet_by_index(0).height
    else:
        rows = export.count(b"\n")
    require(rows >= stage.students, f"The export has {rows} rows")


def export(format: str, stage: Stage) -> None:
    """The notes come first, and cost as much as the file. What is timed is the file."""
    path, key = stage.path("~/gradebook/export/"), f"export {format}"
    if key not in stage.facts:
        fields = stage.staff.get(path).form() | {"format": format}
        stage.facts[key] = fields | {
            "seen": re.findall(r'name="seen" value="(\w+)"', stage.staff.post(path, fields).text)
        }
    with stage.timing():
        reply = stage.staff.post(path, stage.facts[key])
    require(reply.headers["Content-Disposition"], "No file came")
    require_whole_class(stage, reply.body)


def override_mark(stage: Stage) -> None:
    comment = f"Comment {stage.rng.getrandbits(60)}"
    fill_in(stage, cell := "~/gradebook/cells/{column}/{place}/", REASON | {"given": "1", "comment": comment})
    require(stage.staff.get(stage.path(cell)).form()["comment"] == [comment], "The cell has not changed")


def build_quiz(stage: Stage) -> None:
    staff, new = stage.staff, stage.path("~/assessments/new/quiz/")
    # It opens long after the run, so that it locks nothing.
    dates = {"opens_at": "2099-01-01T09:00", "due_at": "2099-01-02T09:00"}
    fields = staff.get(new).form() | dates | {"title": "Simulated quiz"}
    with stage.timing():
        quiz = staff.post(new, fields).path
        staff.post(f"{quiz}add/?find=residual", {"all": "on", "points": "2"}).shows("Added")
        staff.post(f"{quiz}publish", {}).shows("Published. ")


def extend(stage: Stage) -> None:
    typed = REASON | {"extra_attempts": stage.rng.randrange(1, 99)}
    fill_in(stage, "~/assessments/{homework}/extensions/{place}/", typed).shows("terms are")


def mark_essay(stage: Stage) -> None:
    address = f"~/marking/answers/{stage.facts['unmarked'].pop()}/"
    fill_in(stage, address, {"points": "0.5", "comment": "Say why."}).shows(r"has 0\.5")


def preview_regrade(stage: Stage) -> None:
    typed = {"assessments": "none", "lessons": "on"}
    fill_in(stage, "~/regrades/new/{corrected}/", typed, is_task=True).shows("Never lower")


def import_roster(stage: Stage) -> None:
    staff, roster = stage.staff, roster_of(stage)
    with stage.timing():
        preview = staff.upload(stage.path("~/people/roster/upload"), "class.csv", roster)
        previewed = re.findall(r'name="previewed" value="(\w+)"', preview.text)
        staff.post(preview.path, {"previewed": previewed}).shows(f"is imported: .*{NEWCOMERS}")


def import_roster_by_api(stage: Stage) -> None:
    roster = roster_of(stage)
    with stage.timing():
        reply = stage.api(INSTRUCTOR).upload(stage.path("/api/v1~/people/upload"), "class.csv", roster)
    require(reply.json["imported"] and reply.json["added"] == NEWCOMERS, "The newcomers were not added")


def write(action: str, more: dict[str, str], pattern: str, stage: Stage) -> None:
    """Add a line to an exercise that the whole class has answered, and save, preview or publish it."""
    staff, path = stage.staff, stage.path("~/library/exercises/fit-line/")
    fields = staff.get(f"{path}?as=text").form("#editor") | more
    fields["py"] = f"{fields['py'][0]}\n# {stage.rng.getrandbits(60)}\n"
    with stage.timing(is_task=True):
        reply = staff.wait(staff.post(path + action, fields, by_script=True))
    reply.shows(pattern)


def upload_bank(stage: Stage) -> None:
    staff, bank = stage.staff, bank_of(BANK_SIZE, stage.rng)
    with stage.timing(is_task=True):
        reply = staff.wait(staff.upload(stage.path("~/library/transfer/bank/upload"), "bank.gift", bank))
    reply.shows(f"Publish {BANK_SIZE} drafts")


def export_person(stage: Stage) -> None:
    staff = stage.staff
    with stage.timing():
        reply = staff.post(stage.path("/accounts/data/export?find={email}"), {})
    reply.shows(stage.facts["names"]["email"]).shows("received_at")


def erase_person(stage: Stage) -> None:
    email = next(stage.newcomers)
    fill_in(stage, f"/accounts/data/?find={email}", {"confirmation": email}).shows("is erased")


EXPORTS = [
    Feature("Gradebook", f"Export, {each}", PAGE, partial(export, each), repeats=3) for each in FORMATS
]
FEATURES = EXPORTS + [
    Feature(area, name, by, act, repeats=3)
    for area, name, by, act in (
        ("Gradebook", "Override a mark", PAGE, override_mark),
        ("Assessments", "Make a quiz, add questions and publish it", PAGE, build_quiz),
        ("Assessments", "Give one student an extension", PAGE, extend),
        ("Marking and regrading", "Mark an essay, and show the next", PAGE, mark_essay),
        ("Marking and regrading", "Preview a regrade of a number in its lesson", PAGE, preview_regrade),
        ("People", "Preview and import the whole roster", PAGE, import_roster),
        ("People", "Import the whole roster", API, import_roster_by_api),
        ("Authoring", "Save a draft", PAGE, partial(write, "save", {}, "(?i)draft")),
        (
            "Authoring",
            "Preview a code exercise",
            PAGE,
            partial(write, "preview", {}, "def fit_line|>fit_line<"),
        ),
        (
            "Authoring",
            "Publish a code exercise",
            PAGE,
            partial(write, "save", {"publishes": ""}, "regrades/new/"),
        ),
        ("Authoring", f"Upload a bank of {BANK_SIZE}", PAGE, upload_bank),
        ("Operating", "Export one person's data", PAGE, export_person),
        ("Operating", "Erase one person", PAGE, erase_person),
    )
]
