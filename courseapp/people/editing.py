"""Change one person's place: their role, terms and identifiers, and whether they are in the course."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from courseapp.accounts.models import User
from courseapp.assessments.scheduling import apply_changes_to
from courseapp.courses.models import Course
from courseapp.lms.people import KEYS
from courseapp.people.enrolling import lock_people, locked
from courseapp.people.models import ON_ROSTER, Enrolment, Invitation, Role
from courseapp.refusals import Refused

TERMS = {"role": "role", "time_multiplier": "time multiplier", "extra_late_days": "extra late days"}
LABELS = {"name": "name", "first_name": "first name", "last_name": "last name", "section": "section"}
LABELS |= KEYS | TERMS | {"lms": "LMS", "hash_prefix": "# before ids"}
LINK_ENDED = "Any invitation link that went to the old address ends."


def differences(place: Enrolment, values: dict[str, Any]) -> dict[str, Any]:
    return {field: value for field, value in values.items() if getattr(place, field) != value}


def shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return f"“{value}”" if value else "none"
    return f"{Decimal(value).normalize():f}"


def staff_since(place: Enrolment) -> datetime:
    """When a member of staff was last a student or a visitor, by the record that `described` words."""
    promotions = place.changes.filter(what__contains=f"{LABELS['role']} from {shown(Role.STUDENT)}")
    return max([place.joined_at, *promotions.values_list("made_at", flat=True)])


def ends_invitation(place: Enrolment, changed: dict[str, Any]) -> bool:
    """An address is corrected because it was someone else's."""
    return place.user_id is None and bool(place.email) and "email" in changed


def described(place: Enrolment, changed: dict[str, Any]) -> str:
    parts = (
        f"{LABELS[key]} from {shown(getattr(place, key))} to {shown(new)}" for key, new in changed.items()
    )
    return f"Changed the {', '.join(parts)}." + f" {LINK_ENDED}" * ends_invitation(place, changed)


def check_identifiers(place: Enrolment) -> None:
    """Two places with one id would send two marks to one row of the LMS."""
    others = place.course.enrolments.filter(ON_ROSTER).exclude(pk=place.pk)
    for field, label in KEYS.items() if place.is_on_roster else ():
        same = Q(**{f"{field}__iexact": getattr(place, field)})
        if getattr(place, field) and (holder := others.filter(same).first()):
            advice = " If they are one person, match the two instead." * bool(
                place.user_id and not holder.user_id
            )
            raise Refused(f"{holder} has that {label} already.{advice}")


@transaction.atomic
def add_student(course: Course, values: dict[str, Any], author: User) -> Enrolment:
    lock_people(course)
    place = Enrolment(course=course, **values)
    check_identifiers(place)
    place.save()
    course.changes.create(author=author, about=place, what=f"Added {place.person.label} to the roster.")
    return place


@transaction.atomic
def change_place(place: Enrolment, values: dict[str, Any], author: User, reason: str) -> str:
    """Says what has changed, if anything has."""
    place = locked(place)
    changed = differences(place, values)
    if not changed:
        return ""
    what = described(place, changed)
    if changed.keys() & TERMS and not reason:
        raise Refused("Give a reason for a change of role, time or late days.")
    if "role" in changed:
        if place.user_id is None:
            raise Refused("A place that nobody has claimed is a student's. Staff come by a join link.")
        what += step_down(place)
    if ends_invitation(place, changed):
        Invitation.objects.filter(enrolment=place).delete()
    for field, value in changed.items():
        setattr(place, field, value)
    if changed.keys() & KEYS:
        check_identifiers(place)
    place.save(update_fields=changed)
    place.course.changes.create(author=author, about=place, what=what, reason=reason)
    if changed.keys() & TERMS:
        apply_changes_to(place)
    return what


def step_down(place: Enrolment) -> str:
    """Before someone loses their role. Gives a sentence for the record, if more than that changes."""
    if place.role != Role.INSTRUCTOR or place.dropped_at:
        return ""
    others = place.course.enrolments.filter(role=Role.INSTRUCTOR, dropped_at=None, user__isnull=False)
    if not others.exclude(pk=place.pk).exists():
        raise Refused("A course must keep an instructor. Make someone else one first.")
    # They have seen these links, and could come back by one.
    ended, _ = place.course.join_links.exclude(role=Role.STUDENT).delete()
    return " The unused join links for staff are revoked." * bool(ended)


@transaction.atomic
def set_dropped(place: Enrolment, is_dropped: bool, author: User, reason: str) -> None:
    place = locked(place)
    if is_dropped == (place.dropped_at is not None):
        return
    what = "Dropped from the course." + step_down(place) if is_dropped else "Restored to the course."
    place.dropped_at = timezone.now() if is_dropped else None
    place.save(update_fields=["dropped_at"])
    place.course.changes.create(author=author, about=place, what=what, reason=reason)
    apply_changes_to(place)
