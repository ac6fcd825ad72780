"""What a student sends: answers of each kind, code, practice and an assessment."""

import re
from functools import partial
from html import unescape
from typing import Any

from benchmarks.browser import Browser, Wrong, require
from benchmarks.measuring import API, PAGE, STUDENT, VERDICT, Feature
from benchmarks.stage import Stage
from benchmarks.yardstick import TIMED
from tests.visitor import PASSWORD

KINDS = ("choice", "number", "text", "parts", "blanks", "match", "order", "knobs", "written")
WRONG_CODE = "def fit_line(area, rent):\n    return area @ rent / (area @ area), 0\n"
QUIZ, QUESTION = "~/due/{quiz}/", "threshold-move"


def unique(stage: Stage, source: str) -> str:
    return f"{source}\n# {stage.rng.getrandbits(60)}\n"


def next_answer(stage: Stage, kind: str) -> tuple[str, list[str], str]:
    """The exercise, an answer, and its status. Right and wrong take turns, since a repeat is not graded."""
    if kind == "written":
        return stage.facts["names"]["essay"], [unique(stage, "A curve would fit better.")], "awaiting"
    if kind in ("right", "wrong"):
        source, status = (TIMED[0].source, "correct") if kind == "right" else (WRONG_CODE, "incorrect")
        return "fit-line", [unique(stage, source)], status
    slug, answers = stage.facts["answers"][kind]
    answers.reverse()
    return slug, *answers[0]


def card(browser: Browser, path: str, slug: str) -> dict[str, Any]:
    """Its hidden fields."""
    found = re.search(f'id="exercise-{slug}"(.*?)</form>', browser.get(path).text, re.DOTALL)
    if not found:
        raise Wrong(f"{path} has no card for {slug}")
    return dict(re.findall(r'name="(owner|version|attempt)" value="([^"]*)"', found[1]))


def answer_on_page(kind: str, action: str, stage: Stage) -> None:
    (slug, answer, status), student = next_answer(stage, kind), stage.student
    path = stage.path(f"~/exercises/{slug}/")
    fields = card(student, path, slug) | {"answer": answer}
    with stage.timing():
        reply = student.wait(student.post(path + action, fields, by_script=True))
    reply.shows("will mark this" if status == "awaiting" else f'class="verdict {status}')


def answer_by_api(kind: str, action: str, stage: Stage) -> None:
    (slug, answer, status), client = next_answer(stage, kind), stage.api(stage.email)
    body = {"source": answer[0]} if action == "runs" else {"answer": answer}
    with stage.timing():
        sent = client.post(stage.path(f"/api/v1~/exercises/{slug}/{action}"), body).json
        while sent["status"] == "queued" and not sent["trouble"]:
            sent = client.get(f"/api/v1/{action}/{sent['id']}").json
    require(sent["status"] == status, f"{slug} was {sent['status']}, and not {status}")


def move_slider(stage: Stage) -> None:
    page = stage.student.get(stage.path("~/lessons/scoring/")).text
    url, figure = stage.rng.choice(re.findall(r'data-frames="([^"]+)"(.*?)</figure>', page, re.DOTALL))
    path = unescape(url) + "&at=1" * figure.count('type="range"')
    with stage.timing():
        reply = stage.student.get(path)
    reply.shows("<svg")


def practise(stage: Stage) -> None:
    student = stage.browser(stage.keen)
    fields = student.get(stage.path("~/progress/")).form("form[action$=practise]")
    with stage.timing():
        reply = student.post(stage.path("~/practise"), {"owner": fields["owner"]})
    reply.shows('id="exercise-')


def owner_of(browser: Browser, stage: Stage) -> dict[str, str]:
    return {"owner": re.findall(r'name="owner" value="([^"]*)"', browser.get(stage.path(QUIZ)).text)[0]}


def start(stage: Stage) -> None:
    student = stage.browser(next(stage.newcomers))
    fields = owner_of(student, stage)
    with stage.timing():
        reply = student.post(stage.path(f"{QUIZ}start"), fields)
    reply.shows(f"exercise-{QUESTION}")


def in_quiz(stage: Stage, email: str) -> tuple[Browser, dict[str, Any]]:
    """A student who has started, and a new answer for them to send."""
    student = stage.browser(email)
    student.post(stage.path(f"{QUIZ}start"), owner_of(student, stage))
    return student, card(student, stage.path(QUIZ), QUESTION) | {"answer": str(stage.rng.randrange(10**6))}


def look_at_quiz(address: str, pattern: str, stage: Stage) -> None:
    student, _ = in_quiz(stage, stage.email)
    with stage.timing():
        reply = student.get(stage.path(QUIZ + address))
    reply.shows(pattern)


def send_to_quiz(action: str, stage: Stage) -> None:
    student, fields = in_quiz(stage, stage.email)
    with stage.timing():
        reply = student.post(stage.path(f"~/exercises/{QUESTION}/{action}"), fields, by_script=True)
    require(action == "draft" or "Submitted" in reply.text, "The answer was not acknowledged")
    student.get(stage.path(QUIZ)).shows(fields["answer"])


def hand_in(stage: Stage) -> None:
    student, fields = in_quiz(stage, email := next(stage.newcomers))
    student.post(stage.path(f"~/exercises/{QUESTION}/draft"), fields, by_script=True)
    with stage.timing():
        student.post(stage.path(f"{QUIZ}hand-in"), {"owner": fields["owner"]})
    paper = stage.api(email).get(stage.path("/api/v1~/assessments/{quiz}")).json
    require(paper["handed_in_at"], "It was not handed in")


def sit_by_api(action: str, field: str, stage: Stage) -> None:
    client, path = stage.api(next(stage.newcomers)), stage.path("/api/v1~/assessments/{quiz}/")
    if action != "start":
        client.post(f"{path}start", {})
    with stage.timing():
        paper = client.post(path + action, {}).json
    require(paper[field], f"It has no {field}")


def sign_in(stage: Stage) -> None:
    visitor = stage.visitor()
    visitor.get("/sign-in/")
    with stage.timing():
        reply = visitor.post("/sign-in/", {"username": stage.email, "password": PASSWORD})
    reply.shows("Sign out")


def download_own_data(stage: Stage) -> None:
    student = stage.student
    with stage.timing():
        reply = student.post("/account/data/", {})
    reply.shows(stage.email).shows("received_at")


SITTING, ACCOUNT = "Sitting an assessment", "A student's marks and account"
FEATURES = [
    Feature("Lessons", "A figure's frame", PAGE, move_slider, STUDENT),
    *(
        Feature("Exercises", name, by, partial(answer, kind, action), target, 15)
        for by, answer, submit, run in (
            (PAGE, answer_on_page, "submit", "run"),
            (API, answer_by_api, "submissions", "runs"),
        )
        for name, kind, action, target in (
            *((f"Answer: {kind}", kind, submit, STUDENT) for kind in KINDS),
            ("Right code, submit to verdict", "right", submit, VERDICT),
            ("Wrong code, submit to verdict", "wrong", submit, VERDICT),
            ("Run code on the examples", "right", run, None),
        )
    ),
    # These are a POST and the page that it leads to, and each request is allowed its own time.
    Feature("Practice", "Deal a question, and show it", PAGE, practise, 2 * STUDENT),
    Feature(SITTING, "Start, and show the paper", PAGE, start, 2 * STUDENT),
    Feature(SITTING, "Hand in, and show the paper", PAGE, hand_in, 2 * STUDENT),
    Feature(SITTING, "The paper", PAGE, partial(look_at_quiz, "", f"exercise-{QUESTION}"), STUDENT),
    Feature(SITTING, "The clock", PAGE, partial(look_at_quiz, "clock", '"has_ended": false'), STUDENT),
    Feature(SITTING, "Save a draft", PAGE, partial(send_to_quiz, "draft"), STUDENT),
    Feature(SITTING, "Answer", PAGE, partial(send_to_quiz, "submit"), STUDENT),
    Feature(SITTING, "Start", API, partial(sit_by_api, "start", "started_at"), STUDENT),
    Feature(SITTING, "Hand in", API, partial(sit_by_api, "hand-in", "handed_in_at"), STUDENT),
    Feature(ACCOUNT, "Sign in, which hashes a password", PAGE, sign_in, repeats=5),
    Feature(ACCOUNT, "Download your data", PAGE, download_own_data, repeats=5),
]
