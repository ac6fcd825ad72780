import gc
import os
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from courseapp.cli import collect_less_often
from courseapp.decoding import in_plain_text
from grading.deep_stack import with_deep_stack

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "courseapp.settings")
collect_less_often()
site = get_wsgi_application()
reverse("home")  # Imports every view now, so that the first visitor does not wait for that.
gc.freeze()  # All that lives for good, so no collection need walk it, or copy it into each process.


@with_deep_stack
def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    return site(in_plain_text(environ), start_response)
