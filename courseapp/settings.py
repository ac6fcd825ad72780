"""Settings come from the environment, and every default is safe. docs/settings.md lists them."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
from csp.constants import NONCE, NONE, SELF

from courseapp.cli import Refusal
from courseapp.home import home, secret_key

Value = TypeVar("Value")

env = environ.FileAwareEnv()  # NAME_FILE names a file that holds the value of NAME.
PACKAGE = Path(__file__).parent
HOME = home()
SWITCH = {
    "on": True,
    "true": True,
    "yes": True,
    "1": True,
    "off": False,
    "false": False,
    "no": False,
    "0": False,
}


def setting(name: str, read: Callable[[str], Value], default: str, wanted: str) -> Value:
    """An empty one has its default."""
    text = env.str(name, "").strip() or default
    try:
        return read(text)
    except (ValueError, KeyError, OSError) as error:
        raise Refusal(f"{name} is {text!r}. Give {wanted}.") from error


SECRET_KEY = secret_key()
DEBUG = False

# The address that people type, when that is not this machine's loopback.
PUBLIC_URL = env.str("FITMARK_URL", "").rstrip("/")
TRUSTED_PROXIES = setting("FITMARK_PROXIES", int, "0", "a whole number")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https://")
if SESSION_COOKIE_SECURE:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]  # A probe on this machine does not come through the proxy.
    SECURE_HSTS_SECONDS, SECURE_HSTS_INCLUDE_SUBDOMAINS = 365 * 24 * 3600, True
    # The browsers' preload list takes only a whole domain, and is hard to leave. That is for its owner.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

if env.str("DATABASE_URL", ""):
    if not env.str("DATABASE_URL").startswith(("postgres://", "postgresql://")):
        raise Refusal("DATABASE_URL must start with postgres://. Leave it unset for SQLite.")
    DATABASES = {"default": env.db() | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
    DATABASES["default"]["OPTIONS"] = {
        # A machine that vanishes in the middle of a transaction must not keep a student's rows locked.
        # And the planner overrates our subqueries, so compiling one would take far longer than running it.
        "options": "-c idle_in_transaction_session_timeout=60s -c jit=off",
        # Planning these small queries takes longer than running them, so the server keeps the plans.
        "server_side_binding": True,
        "prepare_threshold": 1,
    } | DATABASES["default"].get("OPTIONS", {})
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "fitmark.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # FULL, because a submission that was acknowledged must survive a power cut.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
            },
        }
    }
REDIS_URL = env.str("REDIS_URL", "")
WEB_THREADS = 12  # In each web process.
WAITING_THREADS = 8  # Of those, how many may wait for a verdict.

SENDS_MAIL = bool(env.str("EMAIL_URL", ""))
if SENDS_MAIL:
    if not PUBLIC_URL:
        raise Refusal("EMAIL_URL needs FITMARK_URL, which the links in mail start with.")
    vars().update({name: value for name, value in env.email().items() if value})
    DEFAULT_FROM_EMAIL = env.str("FITMARK_MAIL_FROM", "") or f"fitmark@{urlsplit(PUBLIC_URL).hostname}"
EMAIL_TIMEOUT = 20
PASSWORD_RESET_TIMEOUT = 3600

SSO_ISSUER = env.str("FITMARK_SSO_ISSUER", "")
SSO_CLIENT_ID = env.str("FITMARK_SSO_CLIENT_ID", "")
SSO_CLIENT_SECRET = env.str("FITMARK_SSO_CLIENT_SECRET", "")
SSO_NAME = env.str("FITMARK_SSO_NAME", "") or "single sign-on"
if SSO_ISSUER and not (SSO_CLIENT_ID and SSO_CLIENT_SECRET):
    raise Refusal("FITMARK_SSO_ISSUER needs FITMARK_SSO_CLIENT_ID and FITMARK_SSO_CLIENT_SECRET.")
# Whether anyone may make an account with a password.
REGISTRATION = setting("FITMARK_REGISTRATION", lambda text: SWITCH[text.lower()], "on", "on or off")

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "courseapp",
    "courseapp.accounts",
    "courseapp.courses",
    "courseapp.people",
    "courseapp.audit",
    "courseapp.attempts",
    "courseapp.assessments",
    "courseapp.queue",
    "courseapp.gradebook",
    "courseapp.marking",
    "courseapp.regrading",
    "courseapp.authoring",
    "courseapp.practice",
    "courseapp.api",
    "courseapp.sso",
    "courseapp.lti",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django_http_compression.middleware.HttpCompressionMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "courseapp.api.gate.ApiMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "courseapp.accounts.guests.DeviceMiddleware",
    "courseapp.people.seats.TimeZoneMiddleware",
    "courseapp.refusals.RefusalMiddleware",
]
ROOT_URLCONF = "courseapp.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package.
        "DIRS": [
            next(path for path in (PACKAGE / "templates", PACKAGE.parent / "templates") if path.is_dir())
        ],
        "OPTIONS": {
            "builtins": [
                "django.templatetags.static",
                "courseapp.templatetags.text",
                "courseapp.templatetags.tables",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "courseapp.people.seats.seat_for_templates",
            ],
        },
    }
]
STATIC_URL = "static/"
STORAGES = {"staticfiles": {"BACKEND": "courseapp.static_files.Storage"}}
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["courseapp.accounts.sessions.Backend"]
SESSION_ENGINE = "courseapp.accounts.sessions"
PASSWORD_HASHERS = ["courseapp.hashing.Hasher", "django.contrib.auth.hashers.PBKDF2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
CSRF_FAILURE_VIEW = "courseapp.refusals.stale_form"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "style-src": [SELF, NONCE],
        "style-src-attr": ["'unsafe-inline'"],  # MathML is laid out with style attributes.
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = setting("FITMARK_TIME_ZONE", ZoneInfo, "UTC", "a zone such as Africa/Lagos").key
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "courseapp.operations.logs.Discreet"}},
    "filters": {
        # /healthz answers 503 whenever it is polled too early, and the worker logs any real cause once.
        "not_health": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: getattr(record, "status_code", None) != 503,
        }
    },
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "discreet", "filters": ["not_health"]}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "gunicorn.error": {"handlers": [], "propagate": True},  # It would log a request's whole address.
    },
}
