"""Every address of the site, by whom it is for. The `work` fixture fills the braces."""

from tests.courseapp.small_course import RIGHT_CODE

FOR_ANYONE = [
    "GET /",
    "GET /healthz",
    "POST /sign-in/",
    "POST /register/",
    "POST /password/",
    "POST /welcome/{token}/",
    "POST /sign-out/",
]
FOR_READERS = [
    "GET {course}/",
    "GET {course}/glossary/",
    "GET {course}/progress/",
    "POST {course}/practise",
    "GET {course}/lessons/first/",
    "GET {course}/lessons/first/figures/0?at=1",
    "POST {course}/lessons/first/finish",
    "POST {course}/lessons/first/run",
    "POST {course}/lessons/first/ask",
    "GET {course}/exercises/essay/",
    "GET {course}/exercises/essay/history/",
    "GET {course}/exercises/blanks/echo?place=1&text=2",
    "GET {course}/exercises/slide/figure?at=1",
    *(
        f"POST {{course}}/exercises/double/{act}"
        for act in ("submit", "run", "draft", "vary", "solution", "upload")
    ),
]
FOR_STAFF = [
    "GET {course}/gradebook/",
    "GET {course}/gradebook/marks.csv",
    "GET {course}/gradebook/students/{student}/",
    "GET {course}/inbox/",
    "POST {course}/inbox/requeue",
    "POST {course}/inbox/submissions/{submission}",
    "POST {course}/inbox/questions/{question}",
]
FOR_THE_OWNER = [
    "GET {course}/practice/{practice}/",
    "GET /submissions/{submission}/",
    "GET /submissions/{submission}/result",
    "POST /submissions/{submission}/reopen",
    "GET /runs/{run}/result",
]


def address(line, work):
    return line.split()[1].format(**work)


def sound_fields(work):
    """One form that every address accepts."""
    return {"version": work["version"], "answer": RIGHT_CODE, "text": "Some words.", "percent": "50"}


def visit(person, line, work, **fields):
    if line.startswith("GET"):
        return person.get(address(line, work))
    send = person.post if "owner" in fields else lambda url, form: person.send(url, **form)
    return send(address(line, work), sound_fields(work) | fields)
