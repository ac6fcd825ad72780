"""What an instructor is asked on the way in: which course the LMS's goes with, and what a link opens."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from courseapp.accounts.guests import account_of
from courseapp.accounts.models import User
from courseapp.courses.access import require_instructor
from courseapp.courses.models import Course
from courseapp.forms import Line, form_page, posted
from courseapp.lti.entering import NOT_LINKED, go_in, note_services
from courseapp.lti.items import choices_in, items_in
from courseapp.lti.launching import SETTING_UP, handed_on
from courseapp.lti.messages import Launch
from courseapp.lti.models import LmsCourse, Platform
from courseapp.people.models import Role
from courseapp.people.seats import take_seat
from courseapp.refusals import Refused
from courseapp.sso import handshakes


def choice_form(request: HttpRequest, **fields: forms.Field) -> forms.Form:
    form = forms.Form(posted(request))
    form.fields.update(fields)
    return form


def item_form(request: HttpRequest, course: Course, *, is_many: bool = False) -> forms.Form:
    field = forms.MultipleChoiceField if is_many else forms.ChoiceField
    item = field(choices=choices_in(course), error_messages={"required": "Choose one first."})
    return choice_form(request, item=item)


def onward(request: HttpRequest, lms_course: LmsCourse, launch: Launch) -> HttpResponse:
    user = account_of(request)
    if launch.is_picking:
        return render(request, "lti/linked.html", {"lms_course": lms_course})
    if launch.outsider(lms_course.platform).account != user:  # They have changed accounts on the way.
        return redirect(lms_course)
    return go_in(request, lms_course, launch, user)


@login_required
def link(request: HttpRequest, token: str) -> HttpResponse:
    """It takes both: the LMS's word that they teach there, and an account that teaches here."""
    platform, launch = handed_on(handshakes.held(request, token, SETTING_UP))
    if launch.role != Role.INSTRUCTOR:
        raise Refused(NOT_LINKED, 403)
    if lms_course := launch.lms_course(platform):
        return onward(request, lms_course, launch)
    user = account_of(request)
    if user.identities.filter(source=platform.source).exclude(subject=launch.sub).exists():
        # Anyone who teaches there can put their own picker into a page, for someone else to press.
        raise Refused(f"This was opened by someone else in {platform}, so your account cannot link it.", 403)
    places = (
        user.enrolments.filter(role=Role.INSTRUCTOR, dropped_at=None).select_related("course").order_by("-id")
    )
    courses = {place.course.slug: place.course for place in places}
    choices = [(slug, f"{course.title} ({slug})") for slug, course in courses.items()]
    form = choice_form(
        request,
        course=forms.ChoiceField(label="Your course in Fitmark", choices=choices, widget=forms.RadioSelect),
        section=Line(
            max_length=200, required=False, help_text="Only if the LMS's course is one section of several."
        ),
    )
    if not form.is_valid():
        more = {"template": "lti/link.html", "platform": platform, "launch": launch, "courses": courses}
        return form_page(request, form, f"Link {launch.title}", "Link the courses", **more)
    course, section = courses[form.cleaned_data["course"]], form.cleaned_data["section"]
    return onward(request, link_courses(platform, launch, course, section, user), launch)


@transaction.atomic
def link_courses(platform: Platform, launch: Launch, course: Course, section: str, author: User) -> LmsCourse:
    values = {"course": course, "title": launch.title, "section": section}
    lms_course, is_new = LmsCourse.objects.get_or_create(**launch.key(platform), defaults=values)
    if is_new:
        course.changes.create(author=author, what=f"Linked the course to {lms_course}.")
        note_services(lms_course, launch)
    return lms_course


@login_required
def choose(request: HttpRequest, token: str) -> HttpResponse:
    """For a link that was made by hand, or that came with a copy of another term's course."""
    platform, launch = handed_on(handshakes.held(request, token, SETTING_UP))
    if not (launch.link and (lms_course := launch.lms_course(platform))):
        raise Refused(NOT_LINKED, 403)
    course = lms_course.course
    require_instructor(take_seat(request, course))
    form = item_form(request, course)
    if not form.is_valid():
        return render(request, "lti/choose.html", {"form": form, "link": launch.link, "course": course})
    with transaction.atomic():
        lms_course = LmsCourse.objects.select_for_update(no_key=True).get(pk=lms_course.pk)
        name = lms_course.chosen[launch.link.id] = form.cleaned_data["item"]
        lms_course.save(update_fields=["chosen"])
        what = f"Chose {items_in(course)[name].title} for a link in {lms_course}."
        course.changes.create(author=account_of(request), what=what)
    return onward(request, lms_course, launch)
