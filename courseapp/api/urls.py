"""The addresses that a request under /api/ is given. See `gate`."""

from functools import cache
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import path
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.openapi.schema import OpenAPISchema, get_schema
from ninja.security import HttpBearer

from courseapp import urls as pages
from courseapp.api import assessments, courses, exercises, gradebook, people, submissions
from courseapp.api.gate import error
from courseapp.api.models import Token
from courseapp.api.tokens import use_token
from courseapp.refusals import Refused

MOST_PROBLEMS = 20


class PersonalToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        if found := use_token(token.strip()):
            request.user = found.user  # From here on, the pages' own functions know who is asking.
        return found


class Api(NinjaAPI):
    # Anyone may ask for the description, and working it out takes as long as dozens of other requests.
    description_at = staticmethod(cache(get_schema))

    def get_openapi_schema(self, *, path_prefix: str | None = None, path_params: Any = None) -> OpenAPISchema:
        return self.description_at(self, path_prefix or self.get_root_path({}))


api = Api(
    title="Fitmark",
    version="1",
    description="A personal token, made at /tokens/, sees and does what its owner can on the pages.",
    auth=PersonalToken(),
    docs_url=None,
)
for area in (courses, exercises, submissions, assessments, people, gradebook):
    api.add_router("", area.router, tags=[area.__name__.rpartition(".")[2]])


@api.exception_handler(Refused)
def refused(request: HttpRequest, refusal: Refused) -> HttpResponse:
    return error(refusal.status, str(refusal))


@api.exception_handler(Http404)
def missing(request: HttpRequest, problem: Http404) -> HttpResponse:
    return error(404)


@api.exception_handler(HttpError)
def unusable(request: HttpRequest, problem: HttpError) -> HttpResponse:
    return error(problem.status_code)


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, problem: ValidationError) -> HttpResponse:
    found = problem.errors[:MOST_PROBLEMS]
    return error(422, problems=((".".join(map(str, each["loc"])), each["msg"]) for each in found))


# With the pages' addresses, which the API gives as links.
urlpatterns = [path("api/v1/", api.urls), *pages.urlpatterns]
