"""Suggest which account is which rostered student. Addresses are not verified, so staff must confirm."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Exists, QuerySet

from courseapp.accounts.models import User
from courseapp.courses.models import Course
from courseapp.lms.sheets import listed
from courseapp.people.merging import merge_places
from courseapp.people.models import IN_CLASS, ON_ROSTER, Enrolment
from courseapp.queue.tasks import Work
from courseapp.refusals import Refused
from grading.text import counted

MOST_NAMESAKES = 3
CONFIRMED = "as an instructor has confirmed"


@dataclass(frozen=True)
class Pair:
    own: Enrolment
    rostered: Enrolment
    shared: list[str]
    doubt: str


def unclaimed_in(course: Course) -> QuerySet[Enrolment]:
    return course.enrolments.filter(IN_CLASS, user=None)


def unmatched_in(course: Course) -> QuerySet[Enrolment]:
    return course.enrolments.filter(IN_CLASS).exclude(ON_ROSTER)


def maybe_doubled(course: Course) -> QuerySet[Enrolment]:
    """Accounts whose owner may also have an unclaimed place, to which an LMS would be sent no work."""
    return unmatched_in(course).filter(Exists(unclaimed_in(course)))


def clues(place: Enrolment) -> list[tuple[str, str]]:
    name = " ".join(place.person.name_words())
    ids = [place.login, place.student_id] if place.is_on_roster else [place.email]
    found = [("email", place.email), ("name", name), *(("id", id.partition("@")[0]) for id in ids)]
    return [(kind, text.casefold()) for kind, text in dict.fromkeys(found) if text]


def likely_pairs(course: Course) -> list[Pair]:
    """The doubtful ones come first."""
    index: dict[tuple[str, str], list[Enrolment]] = defaultdict(list)
    for rostered in unclaimed_in(course).order_by("id"):
        for clue in clues(rostered):
            index[clue].append(rostered)
    shared: dict[tuple[Enrolment, Enrolment], list[str]] = defaultdict(list)
    for own in unmatched_in(course):
        for clue in clues(own):
            for rostered in index[clue][:MOST_NAMESAKES]:
                shared[own, rostered].append(clue[0])
    rivals = Counter(place for pair in shared for place in pair)
    pairs = [Pair(*pair, kinds, doubt_about(*pair, kinds, rivals)) for pair, kinds in shared.items()]
    return sorted(pairs, key=lambda pair: (not pair.doubt, pair.rostered.name.casefold(), pair.own.pk))


def doubt_about(own: Enrolment, rostered: Enrolment, shared: list[str], rivals: Counter[Enrolment]) -> str:
    if rivals[rostered] > 1:
        return "Another account also looks like this student."
    if rivals[own] > 1:
        return "This account also looks like another student."
    if shared == ["name"]:
        return "Only the names agree."
    has_name = rostered.name not in (rostered.email, rostered.login, rostered.student_id)
    return "The names differ." if has_name and "name" not in shared else ""


def confirm_pairs(work: Work, pairs: list[list[int]], url: str) -> dict[str, str]:
    """A pair is the ids of a rostered place and an account's. Once it is done, the first is gone."""
    places, refusals = work.task.course.enrolments, []
    assert isinstance(work.task.author, User)
    for rostered, own in work.through(pairs, "Matching"):
        found = places.in_bulk([rostered, own])
        try:
            if len(found) == 2:
                merge_places(found[rostered], found[own], work.task.author, CONFIRMED)
        except Refused as refusal:
            refusals.append(str(refusal))
    if refusals:
        raise Refused(f"The others are matched, but not these. {listed(refusals)}")
    return {"url": url, "message": f"Matched {counted(len(pairs), 'account')} to the roster."}
