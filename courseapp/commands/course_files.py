"""A course folder on disk, as several commands read it and add to it."""

from pathlib import Path

from courseapp.cli import Refusal
from exercises.csv_rows import MAX_BYTES
from exercises.folder import Folder


def require_folder(path: Path) -> None:
    if not path.is_dir():
        raise Refusal(f"{path} is not a folder. `fitmark new course` makes one.")


def files_in(root: Path) -> dict[str, bytes]:
    """Read once, so that what is published is what was shown, whatever is saved meanwhile."""
    folder = Folder(root)
    folder.course()
    misnamed = {folder.name_of(path): folder.bytes_in(path, MAX_BYTES) for path in folder.misnamed_files()}
    return folder.contents() | misnamed  # The checks will name those.


def write_new(root: Path, files: dict[str, bytes]) -> None:
    """An image is named after its content, so one that is already there is the same image."""
    there = {name for name in files if (root / name).exists()}
    for name in there:
        if (root / name).read_bytes() != files[name]:
            raise Refusal(f"{root / name} is already there, so nothing was written.")
    for name in files.keys() - there:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        with (root / name).open("xb") as file:
            file.write(files[name])
