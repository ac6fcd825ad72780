"""Tell a bank's format by what is in the file, whatever the file is called."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from urllib.parse import unquote

from exercises.archives import BadArchive, is_zip, unzipped
from exercises.banks.aiken import read_aiken
from exercises.banks.bank import BadBank, Bank
from exercises.banks.gift import read_gift
from exercises.banks.moodle import read_moodle
from exercises.banks.qti import read_qti, read_qti_package
from exercises.banks.text2qti import read_text2qti
from exercises.banks.trees import tree_of
from exercises.files import NotText, text_of
from grading.text import printable

MOST_BYTES = 200_000_000
FORMATS = "Fitmark reads GIFT, Aiken, Moodle XML, Canvas's QTI 1.2 exports and text2qti."
NO_BANK = f"This file is not a question bank. {FORMATS}"
XML = re.compile(
    r"(?s)\s*+(?:<!--.*?-->\s*+)*+<(?:\?\w*xml|!DOCTYPE|(?:\w+:)?(?:quiz|questestinterop|assessmentItem)\b)"
)


def read_bank(data: bytes) -> tuple[Bank, dict[str, bytes]]:
    """With the other files that came in the same zip file."""
    if len(data) > MOST_BYTES:
        raise BadBank(f"The file is larger than {MOST_BYTES // 10**6} MB. Export it in parts.")
    try:
        files = unzipped(data) if is_zip(data) else {}
        bank = read_package(files) if is_zip(data) else read_file(data)
    except (BadArchive, NotText) as problem:
        raise BadBank(str(problem)) from problem
    except RecursionError as problem:
        raise BadBank("The file is nested too deeply to be read.") from problem
    if not bank.entries:
        raise BadBank("There are no questions in this file.")
    return bank, files


def read_package(files: Mapping[str, bytes]) -> Bank:
    if bank := read_qti_package(files):
        return bank
    if files.keys() & {"word/document.xml", "xl/workbook.xml", "content.xml"}:
        raise BadBank(f"This is a document or a workbook; save its questions as plain text. {FORMATS}")
    # A bank in a text format is zipped to bring its images along.
    banks = [path for path in files if path.lower().endswith((".txt", ".gift", ".md", ".xml"))]
    if len(banks) != 1:
        raise BadBank(f"This zip file is neither a Canvas export nor one bank with its images. {FORMATS}")
    return read_file(files[banks[0]])


def read_file(data: bytes) -> Bank:
    text = text_of(data)
    if not text.strip():
        raise BadBank("This file is empty.")
    if not XML.match(text):
        return reader_for(text)(printable(text).replace("\xa0", " "))
    root = tree_of(data)
    if root.tag not in ("quiz", "questestinterop"):
        raise BadBank(NO_BANK)
    return read_moodle(root) if root.tag == "quiz" else read_qti({root: False})


def reader_for(text: str) -> Callable[[str], Bank]:
    """The format whose signs are most frequent, since a question may quote another's."""

    def count(pattern: str) -> int:
        return sum(1 for _ in re.finditer(pattern, text, re.MULTILINE))

    gift = count(r"\{\s*+(?:[=~#]|(?:T|TRUE|F|FALSE)\s*+[#}])") + count(r"^::.*?::|^\$CATEGORY:")
    gift_or_code = count(r"^\S.*[^=\s] *+\{[^{}:\n]*+\}[ .]*+$")
    numbered = count(r"^\d+\.\s")
    keys = count(r"^(?:\*[a-zA-Z]\)\s|\[\*\]\s|[=*]\s|___+ *$|\^\^\^+ *$)")
    signs: dict[Callable[[str], Bank], float] = {
        read_gift: max(gift, min(gift_or_code, 1) / 2),
        read_aiken: min(count(r"(?i)^[ \t]*+answer\s*:"), count(r"^[ \t]*+[A-Za-z][.)]")),
        read_text2qti: min(numbered, keys) + count(r"^(?:Quiz title|Points): |^```+ *\{.*\.run"),
    }
    reader = max(signs, key=signs.__getitem__)
    if not signs[reader]:
        raise BadBank(NO_BANK)
    return reader


def file_finder(files: Mapping[str, bytes]) -> Callable[[str], bytes | None]:
    """Finds an image among a zip file's members. Nothing is read from the disk or the network."""
    endings: dict[str, list[bytes]] = {}
    for path, data in files.items():
        names = path.casefold().split("/")[-10:]
        for start in range(len(names)):
            endings.setdefault("/".join(names[start:]), []).append(data)

    def find(address: str) -> bytes | None:
        path = unicodedata.normalize("NFC", unquote(address.partition("?")[0])).casefold()
        path = re.sub(r"^(?:\$[\w-]+\$|\.\.?)/(?:\.\./)*", "", path)
        for ending in (f"web_resources/{path}", path, path.replace("+", " ")):
            if len(found := endings.get(ending, [])) == 1:
                return found[0]
        return None

    return find
