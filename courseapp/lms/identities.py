"""The person in one row of a file, and what is wrong with how they are written."""

import re
import unicodedata

from courseapp.lms.layout import Layout
from courseapp.lms.people import KEYS, Person
from courseapp.lms.tables import cell
from exercises.csv_rows import Row
from grading.text import printable, quoted, shortened

LONGEST = {"name": 150, "email": 254, "login": 150, "student_id": 64, "lms_id": 64}
LONGEST_SECTION = 200
DOMAIN = re.compile(r"(?:[^\W_][\w-]*+\.)++[^\W\d_][\w-]++")
EMAIL = re.compile(rf"[\w!#$%&'*+/=?^`{{|}}~-]++(?:\.[\w!#$%&'*+/=?^`{{|}}~-]++)*+@{DOMAIN.pattern}")
NAMED_ADDRESS = re.compile(r"([^<>]*+)<([^<>]++)>")
# How Canvas, spreadsheets and our own exports keep a cell from being read as a number or a formula.
KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([\d=+\-@].*)""")
INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
SCIENTIFIC = re.compile(r"\d(?:[.,]\d++e\+?|e\+)\d+", re.IGNORECASE)
FORMATTED_NUMBER = re.compile(r"(\d+|[1-9]\d{0,2}(?:[, ]\d{3})+)(?:[.,]00?)?")
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#{3,}")
NO_VALUE = frozenset({"-", "n/a", "N/A", "#N/A", "NaN", "NULL"})
SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "phd"})


def tidy(text: str) -> str:
    if kept := KEPT_AS_TEXT.fullmatch(text):
        text = kept[1] or kept[2] or ""
    return printable(" ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", text)).split()))


def person_in(row: Row, layout: Layout, domain: str) -> Person:
    texts = {name: tidy(cell(row, place)) for name, place in layout.mapping.items()}
    keys = {kind: "" if (text := texts.get(kind, "")) in NO_VALUE else text for kind in KEYS}
    name, email = texts.get("name", ""), keys.pop("email")
    if named := NAMED_ADDRESS.fullmatch(email):
        name, email = name or named[1].strip(" \"'"), named[2].strip()
    hash_prefix = layout.lms == "brightspace" and any(key.startswith("#") for key in keys.values())
    for kind, key in keys.items():
        key = key.removeprefix("#") if hash_prefix else key
        keys[kind] = key if kind == "login" else unformatted(key)
    login = keys["login"]
    if not email and EMAIL.fullmatch(login):
        email = login
    elif not email and login and domain:
        email = f"{login}@{domain}"
    name, first, last = names_of(name, texts.get("first_name", ""), texts.get("last_name", ""), layout)
    return Person(
        row=row.line,
        name=name,
        first_name=first,
        last_name=last,
        email=unicodedata.normalize("NFKC", email).lower().removeprefix("mailto:"),
        login=login,
        student_id=keys["student_id"],
        lms_id=keys["lms_id"],
        section=shortened(texts.get("section", ""), LONGEST_SECTION),
        lms=layout.lms,
        hash_prefix=hash_prefix,
    )


def unformatted(key: str) -> str:
    """An id that a spreadsheet has shown as 2,001,234 or as 2001234.0."""
    number = FORMATTED_NUMBER.fullmatch(unicodedata.normalize("NFKC", key))
    return re.sub("[, ]", "", number[1]) if number else key


def names_of(name: str, first: str, last: str, layout: Layout) -> tuple[str, str, str]:
    """The whole name in reading order, and its parts where the file tells them apart."""
    parts = [part.strip() for part in name.split(",")]
    suffixes = [part for part in parts[1:] if part.lower().replace(".", "") in SUFFIXES]
    parts = [part for part in parts if part and part not in suffixes[:3]]
    if len(parts) == 2:
        return " ".join([parts[1], parts[0], *suffixes]), parts[1], parts[0]
    # Beside “Vorname” alone, “Name” is the surname; beside “Apellidos” alone, “Nombre” is the first name.
    is_one_part = len(layout.mapping.keys() & {"first_name", "last_name"}) == 1
    if name and is_one_part and f" {first or last} " not in f" {name} ":
        name, first, last = ("", first, name) if "first_name" in layout.mapping else ("", name, last)
    return name or f"{first} {last}".strip(), first, last


def fault_in(person: Person) -> str:
    for kind, longest in LONGEST.items():
        if len(getattr(person, kind)) > longest:
            return f"The {KEYS.get(kind, kind)} is longer than {longest} characters."
    if not person.keys():
        return "This row has no email, login or student id; add one, or delete the row."
    for kind, label in KEYS.items():
        key = getattr(person, kind)
        if SCIENTIFIC.fullmatch(key):
            return (
                f"A spreadsheet has rounded the {label} to {quoted(key)}. Download the file again and upload "
                "it unopened, or format the column as text and type the id again."
            )
        if "\ufffd" in key or SPREADSHEET_ERROR.fullmatch(key):
            return f"The {label} {quoted(key)} is damaged; type it again."
    if person.email and not EMAIL.fullmatch(person.email):
        return f"{quoted(person.email)} is not an email address."
    if person.lms == "canvas" and person.lms_id and not person.lms_id.isdecimal():
        return f"Canvas's ID is a number, but this is {quoted(person.lms_id)}."
    return ""
