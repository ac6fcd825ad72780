"""Give someone who has launched their place in the linked course."""

from contextlib import suppress
from dataclasses import replace

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from courseapp.accounts.models import User
from courseapp.lms.people import Person
from courseapp.lti.matching import Found, find_places, keys_held, members_beside, news_for
from courseapp.lti.messages import Launch
from courseapp.lti.models import LmsCourse, Member
from courseapp.people.editing import change_place
from courseapp.people.enrolling import enrol, lock_people
from courseapp.people.joining import DROPPED, place_held
from courseapp.people.merging import Clash, merge_places
from courseapp.people.models import Enrolment, Role
from courseapp.refusals import Refused

BEGUN = (
    "Another account here holds your place in this course, and has begun an assessment. "
    "Sign in to that one. If you cannot, ask your instructor."
)
SHARED = "That account’s place in this course is someone else’s in the LMS. Use an account of your own."


def lookalikes(lms_course: LmsCourse, person: Person) -> QuerySet[Enrolment]:
    shared = [(f"{kind}__iexact", getattr(person, kind)) for kind in person.keys()]  # noqa: SIM118
    return lms_course.course.enrolments.filter(Q(*shared, _connector=Q.OR) if shared else Q(pk=0))


def look_up(lms_course: LmsCourse, launch: Launch) -> Found:
    """Raises `Refused` if they were dropped, whatever account they come with."""
    ties = members_beside(lms_course).filter(subject=launch.sub).select_related("enrolment")
    if member := ties.order_by("id").first():
        found = Found({launch.sub: member.enrolment}, {})
    else:
        found = find_places(lms_course, {launch.sub: launch.person}, lookalikes(lms_course, launch.person))
    if any(place.dropped_at for place in found.places.values()):
        raise Refused(DROPPED, 403)
    return found


def objection_to(lms_course: LmsCourse, launch: Launch, user: User | None) -> str:
    """Why their marks must not come from this account or, with none, from a new one."""
    theirs = look_up(lms_course, launch).places.get(launch.sub)
    if user and theirs and theirs.user_id == user.pk:
        return ""
    is_held = theirs and theirs.user_id and theirs.role == Role.STUDENT
    if theirs and is_held and theirs.sittings.filter(is_set_aside=False).exists():
        return BEGUN  # Or another account would be another go at it.
    others = members_beside(lms_course).filter(is_active=True).exclude(subject=launch.sub)
    return SHARED if user and others.filter(enrolment__user=user).exists() else ""


@transaction.atomic
def seat(lms_course: LmsCourse, launch: Launch, user: User) -> Enrolment:
    """From here on, their marks in the LMS are those of this account's place."""
    course, role = lms_course.course, launch.role
    assert role
    lock_people(course)
    if objection := objection_to(lms_course, launch, user):
        raise Refused(objection, 403)
    own, found = place_held(user, course), look_up(lms_course, launch)
    theirs = found.places.get(launch.sub)
    place = joined(lms_course, own, theirs, user)
    # Anyone else stays off the roster, and so is offered to the instructor for matching.
    if not found.doubts and (theirs is None or theirs.pk == place.pk or place.is_on_roster):
        vouch_for(place, lms_course, launch.person)
    if theirs and theirs.user_id not in (None, user.pk):
        what = f"{lms_course.platform} now takes this student's marks from the account {user.label}."
        course.changes.create(author=user, about=theirs, what=what)
    last_role = lms_course.members.filter(subject=launch.sub).values_list("role", flat=True).first()
    follow_role(place, role, last_role, lms_course)
    members_beside(lms_course).filter(subject=launch.sub).update(enrolment=place)
    tie = {"enrolment": place, "role": role, "is_active": True, "launched_at": timezone.now()}
    Member.objects.update_or_create(lms_course=lms_course, subject=launch.sub, defaults=tie)
    return course.enrolments.get(pk=place.pk)


def joined(lms_course: LmsCourse, own: Enrolment | None, theirs: Enrolment | None, user: User) -> Enrolment:
    """The account's place, which takes in the rostered one if nobody has claimed that."""
    how = f"by a launch from {lms_course.platform}"
    if theirs and not theirs.user_id:
        if own is None:
            theirs.user, theirs.is_claimed = user, True
            theirs.save(update_fields=["user", "is_claimed"])
            what = f"The account {user.label} claimed the place {how}."
            lms_course.course.changes.create(author=user, about=theirs, what=what)
            return theirs
        if own.role == Role.STUDENT and not own.is_on_roster:
            with suppress(Clash):
                return merge_places(theirs, own, user, how)
    return own or enrol(user, lms_course.course)


def vouch_for(place: Enrolment, lms_course: LmsCourse, person: Person) -> None:
    if not place.is_on_roster:
        if not person.keys():
            place.section = place.section or person.section or lms_course.section
            place.save(update_fields=["section"])
            return
        place.email = ""  # An address that only the account vouches for must not choose a row of the LMS.
    others = list(lookalikes(lms_course, person).exclude(pk=place.pk))
    person = replace(person, section=person.section or lms_course.section)
    news = news_for(place, person, keys_held(others))
    Enrolment.objects.filter(pk=place.pk).update(**{"email": place.email, "is_claimed": True, **news})


def follow_role(place: Enrolment, role: Role, last_role: str | None, lms_course: LmsCourse) -> None:
    """A first launch never lowers a role. After that, only a change in the LMS undoes one made here."""
    is_promotion = Role.values.index(role) > Role.values.index(place.role)
    if role != last_role and (last_role or is_promotion):
        assert place.user
        with suppress(Refused):  # A course keeps its last instructor.
            change_place(place, {"role": role.value}, place.user, f"Their role in {lms_course}.")
