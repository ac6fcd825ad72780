"""Everything that is one GET. Each line gives who asks, a name, the address, and a pattern in the reply."""

from functools import partial

from benchmarks.browser import require
from benchmarks.measuring import API, PAGE, STUDENT, Feature
from benchmarks.sites import INSTRUCTOR
from benchmarks.stage import Stage
from exercises.folder import BUILT_IN, Folder

LESSONS = "".join(
    f"student | Lesson `{slug}` | ~/lessons/{slug}/ | exercise-\n"
    f"keen    | Lesson `{slug}`, all answered | ~/lessons/{slug}/ | class=.verdict\n"
    for slug in Folder(BUILT_IN).lesson_files
)
TABLE = f"""
Lessons
student | Home | / | Demo course
student | The course | ~/ | lessons/scoring
student | Glossary | ~/glossary/ | (?i)residual
{LESSONS}
student | Your courses | /api/v1/courses | demo
student | The course | /api/v1~ | Demo course
"""
TABLE += """
Exercises
keen    | An exercise | ~/exercises/fit-line/ | fit_line
keen    | Earlier answers | ~/exercises/mean-error/history/ | /submissions/
student | As a notebook | ~/exercises/fit-line/notebook | nbformat
student | How a number is read | ~/exercises/held-out-house/echo?text=1/2 | 0.5
student | The list | /api/v1~/exercises | next_page
keen    | An exercise | /api/v1~/exercises/fit-line | fit_line
keen    | Earlier answers | /api/v1~/exercises/mean-error/submissions | received_at
student | Where an exercise is met | /api/v1/exercises/fit-line/places | demo
Practice
keen    | Progress | ~/progress/ | practise
Sitting an assessment
student | Due next | ~/due/ | Open quiz
keen    | The cover | ~/due/{quiz}/ | /start
sitter  | A marked exam | ~/due/{exam}/ | class=.verdict
student | The list | /api/v1~/assessments | Open quiz
sitter  | A marked exam | /api/v1~/assessments/{exam} | "attempt"
A student's marks and account
keen    | Marks | ~/marks/ | Homework
keen    | Marks | /api/v1~/marks | Homework
sitter  | A submission | /submissions/{submission}/ | class=.verdict
sitter  | A submission | /api/v1/submissions/{submission} | feedback
student | Tokens | /tokens/ | Benchmark
student | Your account | /api/v1/me | Simulated
Insight
once    | Exercises, the first load | ~/insight/ | insight/exercises/fit-line
staff   | Exercises, sorted again | ~/insight/?sort=title | insight/exercises/fit-line
once    | One exam, the first load | ~/insight/?work={exam} | insight/exercises/name-the-gap
once    | One section, the first load | ~/insight/?section=Monday+lab | insight/exercises/fit-line
staff   | A code exercise | ~/insight/exercises/fit-line/ | /submissions/
staff   | A number exercise | ~/insight/exercises/predict-one-house/ | /submissions/
staff   | A choice exercise | ~/insight/exercises/read-the-slope/ | (?i)strongest
staff   | Concepts | ~/insight/concepts/ | Simulated Student
staff   | Histograms | ~/insight/marks/ | A histogram
staff   | Falling behind | ~/insight/students/ | Simulated Student
Gradebook
staff   | The page, by name | ~/gradebook/ | students/[0-9]
staff   | The page, by total | ~/gradebook/?sort=-total | students/[0-9]
staff   | The page, missing work by total | ~/gradebook/?only=missing&sort=total | students/[0-9]
staff   | The page, a search | ~/gradebook/?find=1 | students/[0-9]
staff   | Work in lessons | ~/gradebook/?view=lessons | Simulated Student
staff   | One student | ~/gradebook/students/{place}/ | Mid-term
staff   | One cell | ~/gradebook/cells/{column}/{place}/ | Mid-term
staff   | Columns | ~/gradebook/columns/ | Mid-term
staff   | Entering marks from paper | ~/gradebook/columns/{paper}/marks/ | Simulated Student
staff   | The first page | /api/v1~/gradebook | Simulated
Assessments
staff   | The list | ~/assessments/ | Mid-term
staff   | Questions | ~/assessments/{exam}/ | Mid-term
staff   | Finding exercises | ~/assessments/{exam}/add/?find=line | name="exercise"
staff   | Settings | ~/assessments/{exam}/settings/ | Mid-term
staff   | The live class | ~/assessments/{homework}/class/ | Simulated Student
staff   | The live class, a search | ~/assessments/{homework}/class/?find=student+1 | Simulated Student
staff   | One student's paper | ~/sittings/{sitting}/ | /submissions/
staff   | Before a release | ~/assessments/{homework}/release/ | Release the results
staff   | The class's submissions | /api/v1~/submissions | Simulated Student
Marking and regrading
staff   | Inbox | ~/inbox/ | marking/exercises/
staff   | All answers to an essay | ~/marking/exercises/{essay}/ | marking/answers/
staff   | A student's submission | /submissions/{submission}/ | class=.verdict
staff   | What needs a regrade | ~/regrades/ | regrades/new/
staff   | Choosing what to regrade | ~/regrades/new/{corrected}/ | older answer
People
staff   | The list | ~/people/ | Simulated Student
staff   | A search | ~/people/?find=student+1 | Simulated Student
staff   | One person | ~/people/{place}/ | Simulated Student
staff   | Links and invitations | ~/people/links/ | (?i)link
staff   | The list | /api/v1~/people | Simulated Student
Authoring
staff   | The library | ~/library/ | library/exercises/
staff   | The editor | ~/library/exercises/fit-line/ | fit_line
staff   | Versions | ~/library/exercises/{corrected}/versions/ | restore
staff   | Unexplained answers | ~/library/exercises/fit-line/unexplained/ | unexplained/group
staff   | The course as a zip | ~/library/transfer/download | course.md
Operating
staff   | Audit log | ~/changes/ | Simulated
staff   | Status | /status/ | (?i)worker
staff   | Health | /healthz | .
staff   | Accounts | /accounts/ | Simulated
staff   | What is held on one person | /accounts/data/?find={email} | To confirm
staff   | The API's description | /api/v1/openapi.json | "paths"
"""


def read(who: str, address: str, pattern: str, stage: Stage) -> None:
    """`keen` has answered every lesson, and `sitter` has sat the exam. `once` is for a page that is kept."""
    people = {"student": stage.email, "keen": stage.keen, "sitter": stage.facts["names"]["email"]}
    email, path = people.get(who, INSTRUCTOR), stage.path(address)
    browser = stage.api(email) if address.startswith("/api/") else stage.browser(email)
    with stage.timing():
        reply = browser.wait(browser.get(path))
    require(reply.shows(pattern).path == path, f"{path} led to {reply.path}")


def features_in(table: str) -> list[Feature]:
    found, area = [], ""
    for line in filter(None, table.splitlines()):
        if " | " not in line:
            area = line
            continue
        who, name, address, pattern = map(str.strip, line.split(" | "))
        by, act = API if address.startswith("/api/") else PAGE, partial(read, who, address, pattern)
        target = None if who in ("staff", "once") else STUDENT
        found.append(Feature(area, name, by, act, target, 1 if who == "once" else 11 if target else 5))
    return found


FEATURES = features_in(TABLE)
OWN_MARKS = [feature for feature in FEATURES if feature.name == "Marks"]
GRADEBOOK_PAGES = [
    feature for feature in FEATURES if feature.name.startswith(("The page,", "The first page"))
]
