"""Deep linking: staff choose, inside the LMS, what its links open."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from courseapp.accounts.guests import device_of
from courseapp.accounts.links import in_full, new_token
from courseapp.assessments.models import Assessment
from courseapp.gradebook.points import in_points
from courseapp.lti import keys
from courseapp.lti.entering import NOT_LINKED
from courseapp.lti.framing import frame_page, from_lms, is_framed
from courseapp.lti.items import CUSTOM_NAME, Item, items_in, name_of
from courseapp.lti.launching import PICKING, SETTING_UP, hand_on, handed_on
from courseapp.lti.messages import DEEP_LINKING, LTI, VERSION, Launch
from courseapp.lti.models import LmsCourse, Platform
from courseapp.lti.places import look_up
from courseapp.lti.setting_up import item_form
from courseapp.people.models import Role
from courseapp.refusals import Refused
from courseapp.sso import handshakes
from courseapp.sso.web import origin_of

RESOURCE_LINK = "ltiResourceLink"
STAFF_ONLY = "Only the course's staff can add links to Fitmark."


def require_staff(lms_course: LmsCourse, launch: Launch) -> None:
    """The list has the titles of unpublished assessments, so it is not for someone who was demoted here."""
    look_up(lms_course, launch)
    demoted = lms_course.members.filter(
        subject=launch.sub, role=launch.role or "", enrolment__role=Role.STUDENT
    )
    if launch.role == Role.STUDENT or demoted.exists():
        raise Refused(STAFF_ONLY, 403)


@from_lms
def picker(request: HttpRequest, token: str) -> HttpResponse:
    """With no cookie, it works only in a frame, and only the LMS may frame it."""
    handshake = handshakes.find(token, PICKING)
    if handshake.device or not is_framed(request):
        handshakes.held(request, token, PICKING)
    platform, launch = handed_on(handshake)
    assert launch.picking
    if RESOURCE_LINK not in launch.picking.accept_types:
        raise Refused("This part of the LMS does not take links to a tool. Add an assignment or an activity.")
    if (origin := origin_of(launch.picking.deep_link_return_url)) not in platform.origins:
        raise Refused(
            f"Fitmark's administrator has to add {origin or 'an https address'} to {platform}.", 403
        )
    if (lms_course := launch.lms_course(platform)) is None:
        if launch.role != Role.INSTRUCTOR:
            raise Refused(NOT_LINKED, 403)
        return frame_page(request, platform, "lti/unlinked.html", {"launch": launch})
    require_staff(lms_course, launch)
    is_many = launch.picking.accept_multiple
    form = item_form(request, lms_course.course, is_many=is_many)
    if not form.is_valid():
        context = {"form": form, "is_many": is_many, "lms_course": lms_course}
        return frame_page(request, platform, "lti/picker.html", context)
    handshakes.spend(handshake)
    names = form.cleaned_data["item"] if is_many else [form.cleaned_data["item"]]
    items = [item for name, item in items_in(lms_course.course).items() if name in names]
    answer = answer_to(launch, platform, items, in_full(request, reverse("lti-launch")))
    return frame_page(
        request, platform, "lti/picked.html", {"url": launch.picking.deep_link_return_url, "jwt": answer}
    )


def window(request: HttpRequest, token: str) -> HttpResponse:
    """From the frame to a window, to link the course. The address is of no use if it is passed on."""
    if request.headers.get("Referer") != in_full(request, reverse("lti-picker", args=[token])):
        raise Refused("Open this with the button that Fitmark shows inside your LMS.", 403)
    platform, launch = handed_on(handshakes.find(token, PICKING))
    return redirect("lti-link", hand_on(SETTING_UP, device_of(request), platform, launch))


def content_item(item: Item, url: str, takes_marks: bool) -> dict[str, Any]:
    content: dict[str, Any] = {
        "type": RESOURCE_LINK,
        "title": item.title,
        "url": url,
        "custom": {CUSTOM_NAME: name_of(item)},
        "window": {"targetName": "_blank"},
    }
    if takes_marks and isinstance(item, Assessment):
        # An LMS scales marks to its own maximum, which must be above 0 even before there are questions.
        maximum = float(in_points(item.column.possible)) or 100
        content["lineItem"] = {"label": item.title, "scoreMaximum": maximum, "resourceId": name_of(item)}
    return content


def answer_to(launch: Launch, platform: Platform, items: list[Item], url: str) -> str:
    assert launch.picking
    claims = {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "nonce": new_token(),
        f"{LTI}/message_type": "LtiDeepLinkingResponse",
        f"{LTI}/version": VERSION,
        f"{LTI}/deployment_id": launch.deployment,
        f"{DEEP_LINKING}/content_items": [
            content_item(item, url, launch.picking.accept_lineitem) for item in items
        ],
    }
    if launch.picking.data is not None:
        claims[f"{DEEP_LINKING}/data"] = launch.picking.data
    return keys.signed(claims)
