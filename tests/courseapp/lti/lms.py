"""A simulated LMS on the loopback.

lti1p3platform makes its launches, grants and checks its tokens, and checks what is picked. Its gradebook and
roster are written here, and refuse whatever either Canvas or Moodle is known to refuse.
"""

import json
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.registration import Registration

SPEC = "https://purl.imsglobal.org/spec"
LTI = f"{SPEC}/lti/claim"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
LEARNER, INSTRUCTOR = f"{ROLE}#Learner", f"{ROLE}#Instructor"
ASSISTANT = f"{ROLE}/Instructor#TeachingAssistant"
CANVAS = "https://canvas.instructure.com/lti/submission"
ISSUER, CLIENT, DEPLOYMENT = "https://lms.example.org", "client-1", "1:deployment"
CURSOR = "AbC%2F;x,Y"  # What a careless client would change.


@cache
def key_pair(number):
    return rsa.generate_private_key(65537, 2048)


class Keys(Registration):
    def use(self, number):
        public = key_pair(number).public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
        return self.set_platform_private_key(key_pair(number)).set_platform_public_key(public.decode())

    def get_kid(self):
        return self.get_jwks()[0]["kid"]


class Config(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, **options):
        self._registration = Keys().use(0).set_iss(ISSUER).set_client_id(CLIENT).set_deployment_id(DEPLOYMENT)

    def get_registration_by_params(self, **options):
        return self._registration


class Message(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data, **options):
        return launch_data


@dataclass
class Visit:
    """Who follows which link."""

    sub: str
    roles: tuple = (LEARNER,)
    name: str = ""
    email: str = ""
    context: str = "course-1"
    custom: dict = field(default_factory=dict)
    column: int | None = None
    picking: bool = False
    claims: dict = field(default_factory=dict)


class Lms:
    def __init__(self, url):
        self.url, self.tool, self.config = url, "", Config()
        self.keys, self.audience = self.config.get_registration(), f"{url}/token"
        self.visits, self.requests, self.jtis, self.picked = [], [], set(), []
        self.members, self.columns, self.page_size = [], [], 2
        self.scores, self.cells, self.attempts, self.attempts_allowed = [], {}, {}, 1
        self.now = time.time
        self.trouble = lambda path: None  # May give the reply to a request, in place of the usual one.

    def serve_tool(self, url):
        self.tool = url
        self.keys.set_launch_url(f"{url}/lti/launch").set_deeplink_launch_url(f"{url}/lti/pick")
        self.keys.set_tool_key_set_url(f"{url}/lti/keys")

    @property
    def registration(self):
        urls = {f"{name}_url": f"{self.url}/{name}" for name in ("login", "token", "keys")}
        ids = {"issuer": ISSUER, "client_id": CLIENT, "deployments": DEPLOYMENT}
        return {"name": "Test LMS", "addresses": self.url, **ids, **urls}

    def initiation(self, visit):
        self.visits.append(visit)
        return {
            "iss": ISSUER,
            "client_id": self.keys.get_client_id(),
            "login_hint": f"{visit.sub} +&é",
            "lti_message_hint": str(len(self.visits) - 1),
            "target_link_uri": f"{self.tool}/lti/{'pick' if visit.picking else 'launch'}",
        }

    def authorise(self, query):
        """The fields of the launch."""
        visit = self.visits[int(query["lti_message_hint"])]
        fixed = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
        }
        fixed |= {"redirect_uri": f"{self.tool}/lti/launch", "login_hint": f"{visit.sub} +&é"}
        assert fixed.items() <= query.items()
        message = Message(SimpleNamespace(get_data=query), self.config)
        message.set_user_data(visit.sub, list(visit.roles), visit.name, visit.email)
        message.set_launch_context_claim(visit.context, context_title="Machine Learning 101")
        message.set_custom_parameters_claim(visit.custom)
        message.set_ags(f"{self.url}/columns", visit.column and self.column_url(visit.column))
        message.set_nrps(f"{self.url}/members/{visit.context}")
        if visit.picking:
            message.set_dl(f"{self.url}/picked", extra_data="opaque data")
        else:
            message.set_resource_link_claim(f"link-{visit.column}", title="Week 1")
        message.set_extra_claims(visit.claims)
        launch = message.lti_launch()
        return {"id_token": launch["id_token"], "state": launch["state"]}

    def signed_again(self, fields, changes):
        """With claims changed or, where they are None, removed."""
        claims = jwt.decode(fields["id_token"], options={"verify_signature": False}) | changes
        kept = {name: value for name, value in claims.items() if value is not None}
        return fields | {"id_token": self.keys.platform_encode_and_sign(kept)}

    def column_url(self, number):
        return f"{self.url}/columns/{number}?type_id=7"

    def mark(self, sub, column=1):
        cell = self.cells.get((column, sub), {})
        return (cell["scoreGiven"], cell["scoreMaximum"]) if "scoreGiven" in cell else None

    def asked(self, start):
        return [path for path in self.requests if path.startswith(start)]

    def reply(self, target, headers, body):
        self.requests.append(target)
        parts = urlsplit(target)
        name, _, rest = parts.path[1:].partition("/")
        request = SimpleNamespace(rest=rest, query=parts.query, headers=headers, body=body)
        request.fields = dict(parse_qsl(body.decode() or parts.query))
        return self.trouble(target) or getattr(self, f"on_{name}", lambda request: (204, ""))(request)

    def require(self, request, scope):
        assert self.config.validate_token(request.headers["Authorization"].removeprefix("Bearer "), [scope])
        assert request.headers["User-Agent"] == "Fitmark"

    def on_keys(self, request):
        return 200, self.config.get_jwks()

    def on_token(self, request):
        grant = self.config.get_access_token(request.fields)
        claims = jwt.decode(request.fields["client_assertion"], options={"verify_signature": False})
        if (claims["iss"], claims["sub"], claims["aud"]) != (CLIENT, CLIENT, self.audience):
            return 400, {"error": "invalid_client"}
        assert claims["jti"] not in self.jtis
        self.jtis.add(claims["jti"])
        return 200, grant

    def paged(self, request, path, rows, wrap):
        page = int(request.query.removeprefix(f"c={CURSOR}&page=") or 0)
        links = f'<{self.url}/{path}>; rel="first"'
        if (page + 1) * self.page_size < len(rows):
            rel = "next" if page % 2 else '"next"'
            links += f", <{self.url}/{path}?c={CURSOR}&page={page + 1}>; rel={rel}, </x>; rel=differences"
        return 200, wrap(rows[page * self.page_size :][: self.page_size]), {"Link": links}

    def on_members(self, request):
        self.require(request, f"{SPEC}/lti-nrps/scope/contextmembership.readonly")
        assert request.headers["Accept"] == "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
        theirs = [member for member in self.members if member.get("context", "course-1") == request.rest]
        return self.paged(request, f"members/{request.rest}", theirs, lambda rows: {"members": rows})

    def on_columns(self, request):
        if not request.rest:
            self.require(request, f"{SPEC}/lti-ags/scope/lineitem")
            return self.paged(request, "columns", self.columns, list)
        self.require(request, f"{SPEC}/lti-ags/scope/score")
        assert request.headers["Content-Type"] == "application/vnd.ims.lis.v1.score+json"
        number, scores = request.rest.split("/")
        assert (scores, request.query) == ("scores", "type_id=7")
        return self.take_score(int(number), json.loads(request.body))

    def take_score(self, column, score):
        assert {"userId", "timestamp", "activityProgress"} <= score.keys()
        assert score["gradingProgress"] == "FullyGraded"
        assert "scoreGiven" not in score or (score["scoreGiven"] >= 0 and score["scoreMaximum"] > 0)
        stamp, cell = datetime.fromisoformat(score["timestamp"]), (column, score["userId"])
        assert stamp.tzinfo
        assert "." in score["timestamp"]
        if submitted := score.get("submission", {}).get("submittedAt"):
            assert datetime.fromisoformat(submitted).timestamp() <= self.now() + 60
        if cell in self.cells:
            last = datetime.fromisoformat(self.cells[cell]["timestamp"])
            if stamp < last:
                return 400, {"message": "Provided timestamp is before the last updated timestamp"}
            if int(stamp.timestamp()) <= int(last.timestamp()):
                return 409, ""
        if score.get(CANVAS, {}).get("new_submission", True):
            if self.attempts.get(cell, 0) >= self.attempts_allowed:
                return 422, {"message": "The maximum number of allowed attempts has been reached"}
            self.attempts[cell] = self.attempts.get(cell, 0) + 1
        # Despite its name, this makes Canvas keep any score that it has, even the tool's own.
        is_kept = score.get(CANVAS, {}).get("prioritize_non_tool_grade") and self.mark(
            score["userId"], column
        )
        if not (is_kept and "scoreGiven" in score):
            self.cells[cell] = score
        self.scores.append(score)
        return 200, {}

    def on_picked(self, request):
        self.picked += self.config.validate_deeplinking_resp(request.fields)
        return 200, "<h1>Added</h1>"

    def page_for(self, visit):
        """The address of a course's page, which shows the tool in a frame."""
        self.visits.append(visit)
        return f"{self.url}/page/{len(self.visits) - 1}"

    def on_page(self, request):
        form = posting(f"{self.tool}/lti/login", self.initiation(self.visits[int(request.rest)]), "tool")
        return 200, f'<h1>Test LMS</h1><iframe name="tool" width="700" height="560"></iframe>{form}'

    def on_login(self, request):
        return 200, posting(request.fields["redirect_uri"], self.authorise(request.fields), "_self")


def posting(url, fields, target):
    inputs = "".join(
        f'<input type="hidden" name="{name}" value="{escape(value)}">' for name, value in fields.items()
    )
    form = f'<form method="post" action="{url}" target="{target}">{inputs}</form>'
    return f"{form}<script>document.forms[0].submit()</script>"


@contextmanager
def running_lms():
    """At `localhost`, which to a browser is another site than 127.0.0.1."""
    faults = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, content, *more = lms.reply(self.path, self.headers, body)
            is_text = isinstance(content, str)
            data = (content if is_text else json.dumps(content)).encode()
            self.send_response(status)
            headers = {"Content-Type": "text/html; charset=utf-8" if is_text else "application/json"}
            for name, value in (headers | {"Content-Length": len(data)} | dict(*more)).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

        do_POST = do_GET

        def handle(self):
            try:
                super().handle()
            except ConnectionError:
                pass  # The tool gave up on the reply.
            except Exception as fault:
                faults.append(fault)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        lms = Lms(f"http://localhost:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield lms
        finally:
            server.shutdown()
    for fault in faults:
        raise fault
