"""Settle how a request's text is read. Django starts to decode it before any middleware is called."""

import re
from wsgiref.types import WSGIEnvironment


def in_plain_text(environ: WSGIEnvironment) -> WSGIEnvironment:
    # Django would use any codec that the request names. Some give lone surrogates, and some raise.
    content_type = re.sub(r"(?i);(?!\s*boundary=)[^;]*", "", environ.get("CONTENT_TYPE", ""))
    # With a backslash, a cookie can spell out a NUL, which PostgreSQL refuses to look up. Ours have none.
    cookies = environ.get("HTTP_COOKIE", "").replace("\\", "")
    return environ | {"CONTENT_TYPE": content_type, "HTTP_COOKIE": cookies}
