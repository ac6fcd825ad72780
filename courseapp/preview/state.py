"""What the command tells the web server, through a file in the site's folder."""

from uuid import uuid4

from pydantic import BaseModel

from courseapp.accounts.models import User
from courseapp.api.models import Token
from courseapp.courses.models import Course
from courseapp.home import home
from courseapp.people.enrolling import enrol

SLUG = "preview"


class State(BaseModel):
    edition: int = 0  # An open page reloads when this changes.
    note: str = "Reading the folder"
    problems: list[str] = []
    is_shown: bool = False  # Whether the pages show the folder as it is now.

    def save(self) -> None:
        draft = home() / "preview.draft"
        draft.write_text(self.model_dump_json(), "utf-8")
        draft.replace(home() / "preview.json")

    @classmethod
    def read(cls) -> "State":
        return cls.model_validate_json((home() / "preview.json").read_bytes())


def start_afresh() -> None:
    """Every visitor is the newest student. A new one has all attempts left, and no work on old versions."""
    student = User.objects.create(name="Preview student", email=f"student-{uuid4().hex}@example.org")
    enrol(student, Course.objects.get(slug=SLUG))
    Token.objects.update(user=student)  # So that an open notebook submits to what was just saved.
