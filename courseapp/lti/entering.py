"""From a checked launch to the page that it opens."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from courseapp.accounts.guests import device_of
from courseapp.accounts.models import User
from courseapp.assessments.models import Assessment
from courseapp.lti.items import CUSTOM_NAME, items_in
from courseapp.lti.launching import ENTERING, SETTING_UP, hand_on, handed_on
from courseapp.lti.messages import Launch
from courseapp.lti.models import LmsCourse, troubled_in
from courseapp.lti.places import look_up, objection_to, seat
from courseapp.lti.services import LINE_ITEM_SCOPES, SCORE_SCOPE
from courseapp.people.models import IN_CLASS, Role
from courseapp.refusals import Refused
from courseapp.sso import handshakes
from courseapp.sso.welcoming import welcome
from grading.text import counted

NOT_LINKED = "This course has not been linked to Fitmark yet. Its instructor has to open this link first."
NOT_CHOSEN = "This link does not lead anywhere in the course yet. Your instructor has to open it first."
HELD = (
    "An account here holds your place in this course. If it is yours, sign in to it: "
    "a new one starts with none of its work or marks."
)


def enter(request: HttpRequest, token: str) -> HttpResponse:
    handshake = handshakes.held(request, token, ENTERING)
    platform, launch = handed_on(handshake)
    lms_course, may_be_known, is_held = launch.lms_course(platform), launch.role != Role.STUDENT, False
    if lms_course:
        is_held = any(place.user_id for place in look_up(lms_course, launch).places.values())
        came_another_way = lms_course.course.enrolments.filter(IN_CLASS, user__isnull=False, lms_members=None)
        may_be_known = may_be_known or came_another_way.exists()
    elif launch.role != Role.INSTRUCTOR:
        raise Refused(NOT_LINKED, 403)
    user = welcome(
        request,
        handshake,
        launch.outsider(platform),
        may_be_known=may_be_known,
        warning=HELD * is_held,
        objection_to=lambda account: objection_to(lms_course, launch, account) if lms_course else "",
    )
    if isinstance(user, HttpResponse):
        return user
    if lms_course is None:
        return redirect("lti-link", hand_on(SETTING_UP, handshake.device, platform, launch))
    return go_in(request, lms_course, launch, user)


def go_in(request: HttpRequest, lms_course: LmsCourse, launch: Launch, user: User) -> HttpResponse:
    assert launch.link
    course, place = lms_course.course, seat(lms_course, launch, user)
    note_services(lms_course, launch)
    items, name = items_in(course), launch.custom.get(CUSTOM_NAME, "")
    item = items.get(name) or items.get(lms_course.chosen.get(launch.link.id, ""))
    if item is None and (name or launch.marks.lineitem):
        if place.role != Role.INSTRUCTOR:
            raise Refused(NOT_CHOSEN, 404)
        return redirect("lti-choose", hand_on(SETTING_UP, device_of(request), lms_course.platform, launch))
    if isinstance(item, Assessment):
        if launch.marks.lineitem and SCORE_SCOPE in launch.marks.scope:
            lms_course.line_items.update_or_create(url=launch.marks.lineitem, defaults={"assessment": item})
        if place.role == Role.STUDENT and not item.is_published:
            messages.info(request, "What that link opens has not been published yet.")
            return redirect("due", course.slug)
    if place.role == Role.INSTRUCTOR and (unsent := troubled_in(course).count()):
        messages.warning(
            request, f"{counted(unsent, 'mark')} could not be sent to the LMS. See People → LMS."
        )
    return redirect(item or course)


def note_services(lms_course: LmsCourse, launch: Launch) -> None:
    """Some kinds of launch leave a service out, which takes nothing away."""
    news = {
        "title": launch.title,
        "launched_at": timezone.now(),
        "members_url": launch.members.context_memberships_url,
        "line_items_url": launch.marks.lineitems,
        "line_items_scope": next((scope for scope in LINE_ITEM_SCOPES if scope in launch.marks.scope), ""),
    }
    LmsCourse.objects.filter(pk=lms_course.pk).update(
        **{name: value for name, value in news.items() if value}
    )
