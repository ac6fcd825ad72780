"""Zip files, read into memory and written from it. No member's name ever reaches the file system."""

import io
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Mapping

from bs4.dammit import UnicodeDammit

from grading.text import printable, shortened

MOST_MEMBERS = 30_000
MOST_BYTES = 300_000_000
MOST_RATIO = 250
SMALL = 20_000_000  # Below this, no ratio does harm.
ENCRYPTED, NAMED_IN_UTF8 = 1, 0x800
# Hidden files and folders, such as .git and .venv, and what a Mac adds. None is part of a course or a bank.
CLUTTER = re.compile(r"(?:^|/)(?:\.[^./]|__MACOSX/|Icon\r$)")


class BadArchive(ValueError):
    """The message is for whoever sent the file."""


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def unzipped(data: bytes) -> dict[str, bytes]:
    """Each file by its path, which has `/` between its parts and stays inside the folder."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = members_of(archive, len(data))
            return {path: content_of(archive, member) for path, member in members.items()}
    except BadArchive:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        OverflowError,
        ValueError,
    ) as error:
        raise BadArchive("This is not a zip file, or it is damaged. Make it again.") from error


def members_of(archive: zipfile.ZipFile, packed: int) -> dict[str, zipfile.ZipInfo]:
    listed = [member for member in archive.infolist() if not CLUTTER.search(name_of(member))]
    size = sum(member.file_size for member in listed)
    if len(listed) > MOST_MEMBERS:
        raise BadArchive(f"The zip file holds more than {MOST_MEMBERS:,} files.")
    if size > MOST_BYTES:
        raise BadArchive(f"The zip file unpacks to more than {MOST_BYTES // 10**6} MB.")
    if size > max(SMALL, packed * MOST_RATIO):
        raise BadArchive(f"The zip file unpacks to more than {MOST_RATIO} times its size.")
    members, seen = {}, set()
    for member in listed:
        path = checked_path(member)
        if not path or member.filename.endswith(("/", "\\")):
            continue
        if path.casefold() in seen:
            raise BadArchive(f"The zip file holds {shortened(path, 80)} twice.")
        seen.add(path.casefold())
        members[path] = member
    return members


def name_of(member: zipfile.ZipInfo) -> str:
    name = member.orig_filename
    if not (name.isascii() or member.flag_bits & NAMED_IN_UTF8):
        # Finder writes UTF-8 without saying so, and Explorer the code page that zipfile assumes.
        name = UnicodeDammit(name.encode("cp437"), ["utf-8", "cp437"]).unicode_markup or name
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def checked_path(member: zipfile.ZipInfo) -> str:
    name = name_of(member)
    shown = shortened(printable(name), 80)
    if re.match("/|[A-Za-z]:", name) or ".." in name.split("/") or printable(name) != name:
        raise BadArchive(f"In the zip file, {shown} is not a path inside the folder.")
    if stat.S_ISLNK(member.external_attr >> 16):
        raise BadArchive(f"In the zip file, {shown} is a link. Put the file itself there.")
    if member.flag_bits & ENCRYPTED:
        raise BadArchive("The zip file has a password. Make it again without one.")
    # The other methods cannot be stopped at a given size while they unpack.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadArchive(
            "The zip file is compressed in an unusual way. Make it again as an ordinary zip file."
        )
    return "/".join(part for part in name.split("/") if part not in ("", "."))


def content_of(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as file:
        # Asking for no more than the declared size stops a member that lies about it.
        return file.read(member.file_size + 1)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path in sorted(files):
            member = zipfile.ZipInfo(path)
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, files[path], zipfile.ZIP_DEFLATED)
    return data.getvalue()
