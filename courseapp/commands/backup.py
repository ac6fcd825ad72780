"""`fitmark backup`: the whole site in one file. The site may be running."""

import os
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.db import Error

from courseapp.cli import Refusal
from courseapp.commands.existing_site import require_site
from courseapp.operations.backups import MANIFEST, UnusableBackup, write_backup
from grading.text import counted


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="an earlier backup there is replaced")


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except BadZipFile:
        return False


def run(options: Namespace) -> int:
    target = options.file.resolve()
    if target.exists() and not (target.is_file() and (target.stat().st_size == 0 or is_backup(target))):
        raise Refusal(f"{options.file} is there already, and is not a backup. Choose another name.")
    if not target.parent.is_dir():
        raise Refusal(f"There is no folder {target.parent}.")
    require_site("to back up")  # It is not migrated: a backup is what people make before an upgrade.
    # Beside its final name until it is whole, so that a failure never costs the last good backup.
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".fitmark-") as folder:
        draft = Path(folder, target.name)
        with draft.open("wb") as file:
            try:
                manifest = write_backup(file)
            except (UnusableBackup, Error) as problem:
                raise Refusal(f"The database was not backed up. {problem}") from problem
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    submissions = counted(manifest.submissions, "submission")
    print(f"Saved {submissions} and all else to {options.file}. It holds marks and keys: keep it private.")
    return 0
