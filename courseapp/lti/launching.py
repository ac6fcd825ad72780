"""The handshake of a launch, up to the point at which the LMS's word has been checked.

Browsers keep cookies from a frame, so a launch that signs someone in starts afresh in a window of its own.
Only picking runs in the frame, because its answer has to go back through it.
"""

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse

from courseapp.accounts.guests import device_of
from courseapp.accounts.links import in_full, new_token
from courseapp.lti import keys
from courseapp.lti.framing import frame_page, from_lms, is_framed, is_in_a_window
from courseapp.lti.messages import TEST_USER, Launch
from courseapp.lti.models import Platform
from courseapp.refusals import Refused
from courseapp.sso import handshakes
from courseapp.sso.models import Handshake
from courseapp.sso.tokens import refusal, verified
from courseapp.sso.web import as_line, origin_of, with_query

AT_LMS, ENTERING, PICKING, SETTING_UP = "at LMS", "entering", "picking", "setting up"
HINTS = ("login_hint", "lti_message_hint")
ASKED = ("iss", "client_id", "lti_deployment_id", *HINTS)
UNKNOWN = "This LMS is not registered with Fitmark, or is turned off. Tell Fitmark's administrator"


def key_set(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": [key.public for key in keys.published()]})


def platform_asking(asked: QueryDict) -> Platform:
    issuer, client_id, deployment = (asked.get(name, "") for name in ASKED[:3])
    found = [each for each in Platform.objects.filter(is_enabled=True) if each.issuer == issuer]
    if client_id:
        found = [each for each in found if each.client_id == client_id]
    elif len(found) > 1:
        found = [each for each in found if deployment in each.deployments.splitlines()]
    if len(found) != 1:
        raise Refused(
            f"{UNKNOWN}: the issuer is “{as_line(issuer)}”, and the client id “{as_line(client_id)}”.", 403
        )
    return found[0]


def platform_of(handshake: Handshake) -> Platform:
    if platform := Platform.objects.filter(pk=handshake.details["platform"], is_enabled=True).first():
        return platform
    raise Refused(f"{UNKNOWN}.", 403)


def hand_on(step: str, device: str, platform: Platform, launch: Launch) -> str:
    return handshakes.issue(step, device, platform=platform.pk, launch=launch.model_dump_json())


def handed_on(handshake: Handshake) -> tuple[Platform, Launch]:
    return platform_of(handshake), Launch.model_validate_json(handshake.details["launch"])


@from_lms
def login(request: HttpRequest) -> HttpResponse:
    asked = request.POST if request.method == "POST" else request.GET
    platform = platform_asking(asked)
    if not asked.get("login_hint"):
        raise Refused("The LMS sent no login hint.", 400)
    # The target is not signed yet. It chooses only between a frame and a window.
    if is_framed(request) and asked.get("target_link_uri", "").partition("?")[0].endswith(
        reverse("lti-pick")
    ):
        return to_lms(request, platform, asked, "")
    start = reverse("lti-start", query={name: asked[name] for name in ASKED if name in asked})
    if is_in_a_window(request):
        return redirect(start)  # By GET, with which the browser sends its cookies.
    return frame_page(request, platform, "lti/open.html", {"start": start})


def start(request: HttpRequest) -> HttpResponse:
    return to_lms(request, platform_asking(request.GET), request.GET, device_of(request))


def to_lms(request: HttpRequest, platform: Platform, asked: QueryDict, device: str) -> HttpResponse:
    nonce = new_token()
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": in_full(request, reverse("lti-launch")),
        "state": handshakes.begin(request, AT_LMS, device, platform=platform.pk, nonce=nonce),
        "nonce": nonce,
        **{name: asked[name] for name in HINTS if name in asked},
    }
    return HttpResponseRedirect(with_query(platform.login_url, urlencode(query)))


@from_lms
def launch(request: HttpRequest) -> HttpResponse:
    if "id_token" not in request.POST:
        reason = as_line(request.POST.get("error_description") or request.POST.get("error"))
        raise Refused(
            f"The LMS did not sign you in{reason and f' ({reason})'}. Open Fitmark from it again.", 400
        )
    handshake = handshakes.find(request.POST.get("state", ""), AT_LMS)
    handshakes.spend(handshake)
    platform = platform_of(handshake)
    said = verified(
        request.POST["id_token"],
        Launch,
        issuer=platform.issuer,
        client_id=platform.client_id,
        keys_url=platform.keys_url,
        nonce=handshake.details["nonce"],
    )
    check(said, platform, in_full(request, "/"))
    if said.is_picking:
        return redirect("lti-picker", hand_on(PICKING, handshake.device, platform, said))
    if not handshake.device:
        raise Refused(f"This link's address in the LMS should end in {reverse('lti-launch')}.", 400)
    return redirect("lti-enter", hand_on(ENTERING, handshake.device, platform, said))


def check(said: Launch, platform: Platform, home: str) -> None:
    if said.deployment not in platform.deployments.splitlines():
        raise Refused(
            f"Fitmark's administrator has to add the deployment id “{said.deployment}” to {platform}.", 403
        )
    if not (said.picking if said.is_picking else said.link and said.target):
        raise refusal("part of its message is missing")
    if said.target and origin_of(said.target) != origin_of(home):
        raise refusal("it is meant for another site")
    if TEST_USER in said.roles:
        raise Refused(
            "The LMS's test student cannot open Fitmark. Use View as student in Fitmark instead.", 403
        )
    if said.role is None:
        raise Refused("Only the course's students, assistants and instructors can open Fitmark from it.", 403)
