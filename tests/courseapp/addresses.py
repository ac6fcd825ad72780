"""Every address of the site, and who may reach it. A new address needs a line here.

`~` is the course's address, and `access/world.py` fills the braces.
Each is tried with GET and POST. Where those are for different people, two lines say so.
"""

import re
from typing import NamedTuple

STAFF = {"assistant", "instructor"}
MEMBERS = STAFF | {"student", "classmate"}
ACCOUNTS = MEMBERS | {"outsider", "administrator"}  # The outsider is another course's instructor.
EVERYONE = ACCOUNTS | {"guest"}
WHO = {
    "anyone": EVERYONE,
    "accounts": ACCOUNTS,
    "readers": MEMBERS,  # And everyone, in a course that admits guests.
    "members": MEMBERS,
    "owner": {"student"},
    "owner+staff": STAFF | {"student"},
    "owner+admin": {"student", "administrator"},
    "staff": STAFF,
    "instructor": {"instructor"},
    "starters": {"instructor", "outsider", "administrator"},
    "administrator": {"administrator"},
    "browser": {"instructor"},  # The one in which a sign-in began, whoever is at it.
    "nobody": set(),  # Without the signed word of an LMS or a provider, which their own tests give.
}

TABLE = """
anyone         /
anyone         /healthz
anyone         /sign-in/
anyone         /sign-out/
anyone         /register/
anyone         /password/lost/
anyone         /password/reset/{account}/{reset_token}/
anyone         /welcome/{welcome_token}/
anyone         /join/{join_token}/
anyone         /invitation/{invitation_token}/
accounts       /account/
accounts       /password/
accounts       /tokens/
owner          /tokens/{token}/revoke
owner+admin    /identities/{identity}/unlink
accounts       /account/data/
starters       /start-a-course/
starters       /status/
administrator  /accounts/
administrator  /accounts/invite
administrator  /accounts/data/?find=classmate@example.org
administrator  /accounts/data/export?find=classmate@example.org
administrator  /accounts/invitations/{welcome}/withdraw
administrator  /accounts/{account}/
administrator  /accounts/{account}/password

anyone         /sso/start
nobody         /sso/callback
browser        /sso/enter/{signing_on}/
anyone         /lti/keys
anyone         /lti/login?{login}
anyone         /lti/start?{login}
nobody         /lti/launch
nobody         /lti/pick
browser        /lti/pick/{picking}/
nobody         /lti/pick/{picking}/window
browser        /lti/enter/{entering}/
browser        /lti/link/{setting_up}/
instructor     /lti/choose/{setting_up}/
administrator  /platforms/
administrator  /platforms/new
administrator  /platforms/{platform}/
administrator  /platforms/rotate
instructor     ~/lms/
instructor     ~/lms/sync
instructor     ~/lms/retry
instructor     ~/lms/columns/{line_item}/forget
instructor     ~/lms/{lms_course}/unlink

owner+staff    /submissions/{submission}/
owner          /submissions/{submission}/result
owner          /submissions/{submission}/reopen
owner          /runs/{run}/result

readers        ~/
readers        ~/join
readers        ~/glossary/
readers        ~/progress/
readers        ~/practise
owner          ~/practice/{practice}/
readers        ~/lessons/first/
readers        ~/lessons/first/finish
readers        ~/lessons/first/figures/{zero}?at=1
readers        ~/lessons/first/run
readers        ~/lessons/first/ask
readers        ~/exercises/double/
readers        ~/exercises/double/submit
readers        ~/exercises/double/run
readers        ~/exercises/double/draft
readers        ~/exercises/triple/vary
readers        ~/exercises/double/solution
readers        ~/exercises/double/upload
readers        ~/exercises/double/history/
readers        ~/exercises/double/notebook
readers        ~/exercises/blanks/echo?place=1&text=2
readers        ~/exercises/slide/figure?at=1

members        ~/due/
members        ~/due/{homework}/
members        ~/due/{homework}/start
members        ~/due/{homework}/clock
members        ~/due/{homework}/hand-in
members        ~/marks/

staff          ~/view-as-student
staff          ~/changes/
instructor     ~/settings/
instructor     ~/settings/delete
instructor     ~/tasks/{failed_task}/
instructor     ~/tasks/{failed_task}/retry

staff          ~/people/
instructor     ~/people/add
instructor     ~/people/roster/upload
instructor     ~/people/roster/{roster}/
instructor     ~/people/links/
instructor     ~/people/links/{join_link}/revoke
instructor     ~/people/links/download
instructor     ~/people/links/mail
instructor     ~/people/matches/
staff          ~/people/{place}/
instructor     ~/people/{place}/edit
instructor     ~/people/{place}/identify
instructor     ~/people/{place}/drop
instructor     ~/people/{dropped_place}/restore
instructor     ~/people/{place}/separate
instructor     ~/people/{place}/password
instructor     ~/people/{joined_place}/match
instructor     ~/people/{unclaimed_place}/mail
instructor     ~/people/{unclaimed_place}/replace-link

staff          ~/assessments/
instructor     ~/assessments/new/quiz/
staff          ~/assessments/{exam}/ GET
instructor     ~/assessments/{exam}/ POST
instructor     ~/assessments/{exam}/add/
staff          ~/assessments/{exam}/pools/{pool}/ GET
instructor     ~/assessments/{exam}/pools/{pool}/ POST
instructor     ~/assessments/{homework}/settings/
instructor     ~/assessments/{exam}/publish
instructor     ~/assessments/{exam}/unpublish
instructor     ~/assessments/{exam}/duplicate
instructor     ~/assessments/{exam}/delete/
instructor     ~/assessments/{homework}/release/
instructor     ~/assessments/{quiz}/take-back/
staff          ~/assessments/{homework}/class/
staff          ~/assessments/{homework}/extensions/section/
staff          ~/assessments/{homework}/extensions/{place}/
staff          ~/sittings/{sitting}/
staff          ~/sittings/{sitting}/reopen/
instructor     ~/sittings/{sitting}/set-aside/
instructor     ~/sittings/{sitting_set_aside}/bring-back/

staff          ~/gradebook/
staff          ~/gradebook/students/{place}/
staff          ~/gradebook/cells/{column}/{place}/
staff          ~/gradebook/columns/
instructor     ~/gradebook/categories/new/
instructor     ~/gradebook/categories/{category}/
instructor     ~/gradebook/categories/{category}/remove
instructor     ~/gradebook/columns/new/
instructor     ~/gradebook/columns/{column}/
instructor     ~/gradebook/columns/{column}/remove
instructor     ~/gradebook/columns/{column}/show
staff          ~/gradebook/columns/{column}/marks/
staff          ~/gradebook/columns/{column}/marks/upload
instructor     ~/gradebook/columns/{column}/marks/uploads/{marks_file}/
instructor     ~/gradebook/marks.csv
instructor     ~/gradebook/export/
instructor     ~/gradebook/export/upload
instructor     ~/gradebook/export/uploads/{lms_file}/

staff          ~/inbox/
staff          ~/inbox/requeue
staff          ~/inbox/questions/{question}
staff          ~/inbox/submissions/{submission}
staff          ~/inbox/second-looks/{second_look}/
staff          ~/marking/exercises/essay/
staff          ~/marking/exercises/essay/next
staff          ~/marking/exercises/essay/names
staff          ~/marking/answers/{submission}/
staff          ~/marking/items/{rubric_item}/

instructor     ~/regrades/
instructor     ~/regrades/new/seven/
instructor     ~/regrades/{regrade}/
instructor     ~/regrades/{regrade}/left/
instructor     ~/regrades/{regrade}/resume

staff          ~/insight/
staff          ~/insight/exercises/double/
staff          ~/insight/concepts/
staff          ~/insight/marks/
staff          ~/insight/students/

instructor     ~/library/
instructor     ~/library/drafts/
instructor     ~/library/drafts/settle
instructor     ~/library/published/{publication}/
instructor     ~/library/order/
instructor     ~/library/new/
instructor     ~/library/new/lesson
instructor     ~/library/new/copy
instructor     ~/library/new/dataset/upload
instructor     ~/library/new/image/upload
instructor     ~/library/transfer/
instructor     ~/library/transfer/download
instructor     ~/library/transfer/bank/upload
instructor     ~/library/transfer/zip/upload
instructor     ~/library/uploads/{bank}/
instructor     ~/library/uploads/{bank}/settle
instructor     ~/library/previews/{preview}/status
instructor     ~/library/previews/{preview}/placed
instructor     ~/library/previews/{preview}/{zero}/
instructor     ~/library/previews/{preview}/{zero}/submit
instructor     ~/library/previews/{preview}/{zero}/run
instructor     ~/library/previews/{preview}/{zero}/echo?text=2
instructor     ~/library/previews/{figure_preview}/{zero}/figure?at=1
instructor     ~/library/previews/{preview}/{zero}/upload
instructor     ~/library/tried/{tried}/submit
instructor     ~/library/exercises/double/
instructor     ~/library/exercises/steps/
instructor     ~/library/exercises/steps/fields
instructor     ~/library/exercises/steps/save
instructor     ~/library/exercises/steps/discard
instructor     ~/library/exercises/steps/delete
instructor     ~/library/exercises/steps/preview
instructor     ~/library/exercises/seven/versions/
instructor     ~/library/exercises/seven/restore
instructor     ~/library/data/rents/
instructor     ~/library/data/rents/publish
instructor     ~/library/data/rents/download
instructor     ~/library/data/rents/upload
instructor     ~/library/data/rents/hold-out
instructor     ~/library/data/rents/snippet
instructor     ~/library/exercises/double/unexplained/
instructor     ~/library/exercises/double/unexplained/group
instructor     ~/library/exercises/double/unexplained/name
instructor     ~/library/exercises/double/unexplained/remove

nobody         /api/v1/
anyone         /api/v1/openapi.json
accounts       /api/v1/me
accounts       /api/v1/courses
accounts       /api/v1/exercises/one-go/places
owner+staff    /api/v1/submissions/{submission}
owner          /api/v1/runs/{run}
readers        /api/v1~
readers        /api/v1~/exercises
readers        /api/v1~/exercises/double
readers        /api/v1~/exercises/double/submissions
readers        /api/v1~/exercises/double/runs
members        /api/v1~/assessments
members        /api/v1~/assessments/{homework}
members        /api/v1~/assessments/{homework}/start
members        /api/v1~/assessments/{homework}/hand-in
members        /api/v1~/marks
staff          /api/v1~/submissions
staff          /api/v1~/people
instructor     /api/v1~/people/upload
staff          /api/v1~/gradebook
"""


class Line(NamedTuple):
    who: str
    address: str
    method: str

    def __str__(self):
        return f"{self.method} {self.address}"

    @property
    def is_api(self):
        return self.address.startswith("/api/")


LINES = [
    Line(who, address, method)
    for who, address, *methods in map(str.split, filter(None, TABLE.splitlines()))
    for method in methods or ("GET", "POST")
]


def plain_pages(*who):
    """Those that any test can open, since they name no row."""
    return [str(line) for line in LINES if line.who in who and re.fullmatch("GET ~[^{]*/", str(line))]


FOR_READERS, FOR_STAFF = plain_pages("readers", "members"), plain_pages("staff", "instructor")


def visit(person, page, work):
    return person.get(page.removeprefix("GET ").replace("~", work["course"]))
