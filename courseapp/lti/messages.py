"""What a launch says."""

import json
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from courseapp.lms.people import Person
from courseapp.lti.models import LmsCourse, Platform
from courseapp.people.models import Role
from courseapp.sso.tokens import Claims, Profile
from courseapp.sso.web import Id, Received, Url, Words, as_line
from courseapp.sso.welcoming import NAMELESS, Outsider, address_in

SPEC = "https://purl.imsglobal.org/spec"
LTI, DEEP_LINKING = f"{SPEC}/lti/claim", f"{SPEC}/lti-dl/claim"
VERSION = "1.3.0"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
HELPERS = tuple(f"{MEMBERSHIP}/Instructor#{name}" for name in ("TeachingAssistant", "Grader"))
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


def role_among(roles: list[str]) -> Role | None:
    """Roles in the course count, and not those in the institution. An assistant often has Instructor too."""
    if TEST_USER in roles:  # All of a course's staff can act as its test student.
        return None
    if any(role.startswith(HELPERS) for role in roles):
        return Role.ASSISTANT
    for name, ours in (("Instructor", Role.INSTRUCTOR), ("Learner", Role.STUDENT)):
        principal, sub_role = (name, f"{MEMBERSHIP}#{name}"), f"{MEMBERSHIP}/{name}#"
        if any(role in principal or role.startswith(sub_role) for role in roles):
            return ours
    return None


def known_values(custom: Any) -> dict[str, str]:
    """A variable that the LMS does not know comes back as its own name, such as $Canvas.user.id."""
    values = (
        {as_line(name): as_line(value) for name, value in custom.items()} if isinstance(custom, dict) else {}
    )
    return {name: value for name, value in values.items() if value and not value.startswith("$")}


def section_in(text: str) -> str:
    """Canvas gives a list, as JSON."""
    with suppress(ValueError):
        if isinstance(names := json.loads(text), list):
            return as_line(", ".join(map(as_line, names)))
    return text


def person_of(profile: Profile, **ids: Any) -> Person:
    names: dict[str, Any] = {"first_name": profile.given_name, "last_name": profile.family_name}
    return Person(name=profile.full_name, email=address_in(profile.email), **names, **ids)


class Titled(Received):
    id: Id
    title: Words = ""


class Lis(Received):
    person_sourcedid: Words = ""


class Marks(Received):
    scope: list[Url] = []
    lineitems: Url | None = None
    lineitem: Url | None = None


class Members(Received):
    context_memberships_url: Url = ""


class Picking(Received):
    deep_link_return_url: Url
    accept_types: list[Words]
    accept_multiple: bool = False
    accept_lineitem: bool = True
    data: Any = None


class Launch(Claims):
    version: Literal["1.3.0"] = Field(alias=f"{LTI}/version")
    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(alias=f"{LTI}/message_type")
    deployment: Id = Field(alias=f"{LTI}/deployment_id")
    target: Url = Field("", alias=f"{LTI}/target_link_uri")
    roles: list[Words] = Field(alias=f"{LTI}/roles")
    context: Titled = Field(alias=f"{LTI}/context")
    link: Titled | None = Field(None, alias=f"{LTI}/resource_link")
    custom: Annotated[dict[str, str], BeforeValidator(known_values)] = Field({}, alias=f"{LTI}/custom")
    lis: Lis = Field(Lis(), alias=f"{LTI}/lis")
    marks: Marks = Field(Marks(), alias=f"{SPEC}/lti-ags/claim/endpoint")
    members: Members = Field(Members(), alias=f"{SPEC}/lti-nrps/claim/namesroleservice")
    picking: Picking | None = Field(None, alias=f"{DEEP_LINKING}/deep_linking_settings")

    @property
    def is_picking(self) -> bool:
        return self.kind == "LtiDeepLinkingRequest"

    @property
    def role(self) -> Role | None:
        return role_among(self.roles)

    @property
    def title(self) -> str:
        return self.context.title or self.context.id[:200]

    @property
    def person(self) -> Person:
        canvas_id, student_id = self.custom.get("canvas_id", ""), self.lis.person_sourcedid
        return person_of(
            self,
            student_id="" if student_id.startswith("$") else student_id,
            login=self.custom.get("login", ""),
            section=section_in(self.custom.get("section", "")),
            lms_id=canvas_id,
            lms=canvas_id and "canvas",
        )

    def outsider(self, platform: Platform) -> Outsider:
        email = address_in(self.email)
        return Outsider(
            platform.source, self.sub, platform.name, self.full_name or email[:150] or NAMELESS, email
        )

    def key(self, platform: Platform) -> dict[str, Any]:
        return {"platform": platform, "deployment": self.deployment, "context_id": self.context.id}

    def lms_course(self, platform: Platform) -> LmsCourse | None:
        return LmsCourse.objects.filter(**self.key(platform)).select_related("course", "platform").first()
