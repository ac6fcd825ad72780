"""Which LMS wrote a table, and which of its columns say who each row is."""

import re
import unicodedata
from dataclasses import dataclass

from courseapp.lms.tables import MAX_COLUMNS, Table, cell
from exercises.csv_rows import SAMPLE_ROWS, Row, without_title
from exercises.files import BadFile
from grading.text import quoted

FIELDS = {
    "name": "Full name",
    "first_name": "First name",
    "last_name": "Last name",
    "email": "Email",
    "login": "Login",
    "student_id": "Student id",
    "lms_id": "LMS id",
    "section": "Section",
    "role": "Role",
}
IDENTIFIERS = frozenset({"email", "login", "student_id", "lms_id"})
# As `folded` leaves them. Where a file has two spellings of one field, the earlier here is taken.
SPELLINGS = {
    "name": "fullname studentname studentfullname name displayname lastnamefirstname sortablename student "
    "learner participant nomcomplet nombrecompleto nomecompleto nom nombre nome naam",
    "first_name": "firstname firstnames studentfirstname givenname givennames forename forenames first fname "
    "preferredname vorname prenom voornaam",
    "last_name": "lastname studentlastname surname familyname last lname nachname familienname nomdefamille "
    "apellidos apellido sobrenome apelido cognome achternaam",
    "email": "emailaddress email studentemail studentemailaddress universityemail schoolemail emailid emails "
    "mail emailadresse adressedecourriel adresseemail courriel direcciondecorreo correoelectronico correo "
    "enderecodeemail indirizzoemail emailadres",
    "login": "sisloginid username loginid login loginname netid userid user anmeldename benutzername "
    "nomdutilisateur nombredeusuario gebruikersnaam",
    "student_id": "sisuserid orgdefinedid studentid studentnumber studentno studentnum studentidnumber "
    "idnumber sisid sid universityid matriculationnumber registrationnumber rollnumber rollno matrikelnummer "
    "idnummer numerodidentification numerodeid numerodeidentificacao matricula matricola studentnummer id",
    "section": "section sections sectionname coursesection labsection sec groups group tutorialgroup gruppen "
    "gruppe groupes groupe grupos grupo gruppi groepen childcourseid",
    "role": "role roles rolename courserole enrollmenttype enrolmenttype rolle rollen rol",
}
MEANINGS = {
    spelling: (rank, name) for name, all_ in SPELLINGS.items() for rank, spelling in enumerate(all_.split())
}
TITLE_ROWS = 30
POINTS_LABEL = "points possible"
NAME_LIKE = re.compile(r"[^\W\d_][^\d@_]*")
ID_LIKE = re.compile(r"[A-Za-z]{0,3}\d{3,}")
UNIX_TIME = re.compile(r"[12]\d{9}")


class UnknownColumns(BadFile):
    """A page can offer these headers, and try again with the user's mapping."""

    def __init__(self, message: str, headers: list[str]) -> None:
        super().__init__(message)
        self.headers = headers


@dataclass(frozen=True)
class Layout:
    lms: str
    headers: list[str]  # “Column 1” and so on, where the file has none.
    mapping: dict[str, int]
    rows: list[Row]  # Those under the header.
    header_row: int  # 0 for none.
    guessed: list[str]  # Fields told by their content alone.


def folded(header: str) -> str:
    """“E-mail Address” and “email_address” are one spelling."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", header[:200].casefold())))


def layout_of(table: Table, mapping: dict[str, int] | None = None) -> Layout:
    header, rows = split_header(table.rows)
    if header:
        headers = header.cells[: max(header.extent, min(len(header.cells), extent_of(rows)))]
    else:
        headers = [f"Column {number}" for number in range(1, extent_of(rows) + 1)]
    sample = rows[:SAMPLE_ROWS]
    named = named_columns(headers)
    guessed = {} if mapping is not None else columns_by_content(len(headers), sample, named, header is None)
    lms = lms_of(headers, sample) if header else ""
    if mapping is None:
        mapping = {name: place for name, place in named.items() if place not in guessed.values()} | guessed
        if lms == "canvas":
            own_id = [folded(each) for each in headers].index("id")
            mapping = {name: at for name, at in mapping.items() if at != own_id} | {"lms_id": own_id}
    check_mapping(mapping, headers, table)
    return Layout(lms, headers, mapping, rows, header.line if header else 0, list(guessed))


def extent_of(rows: list[Row]) -> int:
    return min(MAX_COLUMNS, max((row.extent for row in rows), default=0))


def has_address(row: Row) -> bool:
    return any("@" in text and (" " not in text or text.endswith(">")) for text in row.cells)


def split_header(rows: list[Row]) -> tuple[Row | None, list[Row]]:
    top = rows[:TITLE_ROWS]
    first_address = next((place for place, row in enumerate(top) if has_address(row)), len(top))
    known = [0 if has_address(row) else len(named_columns(row.cells[:MAX_COLUMNS])) for row in top]
    place = known.index(max(known))
    # One known word may be a cell of the data, such as the role “Student”.
    if known[place] > 1 or (known[place] and place < first_address):
        return rows[place], rows[place + 1 :]
    place = min(len(rows) - len(without_title(rows)), first_address)
    if has_address(rows[place]) or any(map(ID_LIKE.fullmatch, rows[place].cells)):
        return None, rows[place:]
    return rows[place], rows[place + 1 :]


def named_columns(headers: list[str]) -> dict[str, int]:
    known = [(MEANINGS[name], place) for place, name in enumerate(map(folded, headers)) if name in MEANINGS]
    return {name: place for (_, name), place in sorted(known, reverse=True)}


def columns_by_content(width: int, rows: list[Row], named: dict[str, int], no_header: bool) -> dict[str, int]:
    """Addresses are plain to see. Names and ids are taken only where nothing else could be them."""
    columns = {place: [text for row in rows if (text := cell(row, place))] for place in range(width)}
    free = {place: texts for place, texts in columns.items() if texts and place not in named.values()}
    found = {}
    if "email" not in named:
        # A column headed “Student” may hold “Name <address>”.
        pool = free | {place: columns[place] for name, place in named.items() if name == "name"}
        emails = [
            place for place, texts in pool.items() if 2 * sum("@" in text for text in texts) > len(texts)
        ]
        if len(emails) == 1 and is_varied(pool[emails[0]]):
            found["email"] = emails[0]
    if "email" not in found | named:
        return {}
    if not named.keys() & {"name", "first_name", "last_name"}:
        names = [
            place
            for place, texts in free.items()
            if all(map(NAME_LIKE.fullmatch, texts)) and is_varied(texts) and 2 * len(texts) > len(rows)
        ]
        is_whole = bool(names) and 2 * sum(" " in text for text in free[names[0]]) > len(free[names[0]])
        if len(names) > 1 and names[1] == names[0] + 1 and not is_whole:
            found |= {"first_name": names[0], "last_name": names[1]}
        elif names and (is_whole or no_header):
            found["name"] = names[0]
    ids = [place for place, texts in free.items() if all(map(ID_LIKE.fullmatch, texts)) and is_varied(texts)]
    if no_header and len(ids) == 1:
        found["student_id"] = ids[0]
    return found


def is_varied(texts: list[str]) -> bool:
    """Unlike a column of roles, or of the tutors' addresses."""
    return len(set(texts)) > min(len(texts) / 2, 10)


def is_points_row(row: Row) -> bool:
    return any(text.lower() == POINTS_LABEL for text in row.cells)


def maxima_row(layout: Layout) -> Row:
    """An empty row where the file has none."""
    return next(filter(is_points_row, layout.rows[:3]), Row(0, []))


def lms_of(headers: list[str], rows: list[Row]) -> str:
    names = [folded(header) for header in headers]
    # “Student, ID, Section” alone could be typed, and then ID is a student number, not Canvas's own.
    has_maxima = {"student", "section"} <= set(names) and any(map(is_points_row, rows[:3]))
    if "id" in names and ({"sisloginid", "sisuserid"} & set(names) or has_maxima):
        return "canvas"
    if {"orgdefinedid", "endoflineindicator"} & set(names):
        return "brightspace"
    if "username" in names and any(name == "lastaccess" or "totalpts" in name for name in names):
        return "blackboard"
    is_moodle_like = names[:2] in (["firstname", "lastname"], ["firstname", "surname"])
    if is_moodle_like and "emailaddress" in names and {"groups", "idnumber"} & set(names):
        return "moodle"
    if any(header.lower().endswith("(real)") for header in headers) or has_download_time(headers, rows):
        return "moodle"
    return ""


def has_download_time(headers: list[str], rows: list[Row]) -> bool:
    """In any language, Moodle ends each row of its grades with the time of the download."""
    last = [cell(row, len(headers) - 1) for row in rows]
    is_time = bool(last) and all(map(UNIX_TIME.fullmatch, last)) and folded(headers[-1]) not in MEANINGS
    return is_time and len(headers) > 3 and int(max(last)) - int(min(last)) < 600


def check_mapping(mapping: dict[str, int], headers: list[str], table: Table) -> None:
    if not mapping.keys() <= FIELDS.keys() or not all(0 <= at < len(headers) for at in mapping.values()):
        raise UnknownColumns("The chosen columns are not in this file; choose them again.", headers)
    if not mapping.keys() & IDENTIFIERS:
        where = f" on the sheet {quoted(table.sheets[0])}" if len(table.sheets) > 1 else ""
        shown = ", ".join(map(quoted, headers[:8])) + (" and more" if headers[8:] else "")
        raise UnknownColumns(
            f"No column{where} could be told to hold emails, logins or student ids. The columns are {shown}. "
            "Say which is which, or head one of them Email, Username or Student ID.",
            headers,
        )
