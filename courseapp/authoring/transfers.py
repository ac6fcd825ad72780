"""What a worker does with an uploaded question bank, or with a course that came as a zip file."""

import re
from dataclasses import asdict
from typing import Any

from courseapp.authoring import drafts
from courseapp.authoring.items import EXERCISES, item_of, key_of, library_url
from courseapp.authoring.models import Upload
from courseapp.authoring.publishing import Outcome, author_of, outcome_of
from courseapp.authoring.shelf import Shelf, as_text
from courseapp.courses.differences import differences
from courseapp.courses.publishing import publish
from courseapp.courses.sources import folder_of
from courseapp.queue.tasks import Work
from courseapp.refusals import Refused
from exercises.archives import BadArchive, unzipped
from exercises.banks import BadBank, convert_bank
from exercises.left_out import left_out
from exercises.problems import Unsound

MOST_COMPARED = 100  # Changed files whose lines are shown.
LONGEST_NAME_BYTES = 200
OF_A_COURSE = re.compile(r"(?i)(?:(?:lessons|exercises|data|images)/[^/]+|[^/]+\.md)")


def upload_url(upload: Upload) -> str:
    return f"{library_url(upload.course)}uploads/{upload.pk}/"


def upload_for(work: Work, number: int) -> Upload:
    if upload := work.task.course.library_uploads.filter(pk=number).first():
        return upload
    raise Refused("That upload is no longer kept. Upload the file again.")


def finish(upload: Upload, report: dict[str, Any], *, keeps_content: bool = False) -> Outcome:
    upload.report, upload.content = report, upload.content if keeps_content else b""
    upload.save(update_fields=["report", "content"])
    return {"url": upload_url(upload)}


def import_bank(work: Work, number: int) -> Outcome:
    upload, course = upload_for(work, number), work.task.course
    if upload.report:
        return {"url": upload_url(upload)}
    shelf = Shelf(course)
    try:
        bank = convert_bank(
            bytes(upload.content),
            shelf.taken(EXERCISES),
            lambda done, total: work.report(done, total, "Reading"),
        )
    except BadBank as problem:
        return finish(upload, {"problem": str(problem)})
    made = [
        drafts.new_draft(shelf, author_of(work), key_of(path), bank.files[path])
        for path in work.through(bank.files, "Making drafts")
    ]
    with drafts.locked(course) as shelf:
        # An image is named after its content, so one that is here already is the same.
        if any(shelf.digest(draft.key) not in ("", draft.digest) for draft in made):
            raise Refused("A file with the name of one of these questions has just been made. Try again.")
        drafts.store(shelf, made)
        lists = {name: list(map(asdict, getattr(bank, name))) for name in ("imported", "skipped")}
        return finish(upload, lists | {"notes": bank.notes})


def folder_in(data: bytes) -> dict[str, bytes]:
    """All that is in the course's folder, wherever that is in the zip file. Raises `BadArchive`."""
    files = unzipped(data)
    homes = [path[: -len("course.md")] for path in files if path.lower().rpartition("/")[2] == "course.md"]
    home = min(homes, key=len, default=None)
    if home is None:
        raise BadArchive("There is no course.md in it. If it holds questions, upload it as a question bank.")
    if not all(other.startswith(home) for other in homes):
        raise BadArchive("It holds more than one course.md. Zip one course at a time.")
    return {path.removeprefix(home): content for path, content in files.items() if path.startswith(home)}


def course_in(files: dict[str, bytes]) -> dict[str, bytes]:
    """Those that are where a course has its files. Raises `BadArchive`."""
    inside = {path: content for path, content in files.items() if OF_A_COURSE.fullmatch(path)}
    if any(len(path.encode()) > LONGEST_NAME_BYTES for path in inside):
        raise BadArchive(f"A file in it has a name of more than {LONGEST_NAME_BYTES} letters.")
    return inside


def compare_zip(work: Work, number: int) -> Outcome:
    upload, course = upload_for(work, number), work.task.course
    try:
        sent = folder_in(bytes(upload.content))
        with folder_of(course_in(sent)) as folder:
            files = folder.contents()
    except (BadArchive, Unsound) as problem:
        return finish(upload, {"problem": str(problem)})
    # The digest was read before the files are, so a change in between is found when this is published.
    report: dict[str, Any] = {"base": course.digest, "differences": [], "texts": {}}
    report["left_out"] = left_out(sent, files)
    for found in differences(course, files):
        overwritten = found.overwrites.author.name if found.overwrites and found.overwrites.author else ""
        report["differences"].append(vars(found) | {"overwrites": overwritten})
        if found.how == "changed" and len(report["texts"]) < MOST_COMPARED:
            readable = (path for path in found.paths if item_of(key_of(path)).is_text)
            report["texts"] |= {path: as_text(files.get(path)) for path in readable}
    return finish(upload, report, keeps_content=True)


def publish_zip(work: Work, number: int) -> Outcome:
    upload, course = upload_for(work, number), work.task.course
    if not (upload.content and upload.report):
        return {"url": upload_url(upload)}
    base, author = upload.report["base"], author_of(work)
    with folder_of(course_in(folder_in(bytes(upload.content)))) as folder:
        outcome = outcome_of(
            work, lambda: publish(folder, course.slug, work.grader, work.report, author, base=base)
        )
    if not outcome["problems"]:
        finish(upload, {"is_published": True})
    return outcome | {"is_from_zip": True}
