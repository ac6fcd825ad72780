"""`fitmark link`: a one-time link, so that nothing needs a mail server."""

from argparse import ArgumentParser, Namespace

from django.conf import settings

from courseapp.cli import Refusal
from courseapp.commands.existing_site import require_site
from courseapp.commands.site import DEFAULT_PORT, open_site


def add_arguments(parser: ArgumentParser) -> None:
    purpose = "whose password the link sets (default: it makes a new instructor)"
    parser.add_argument("email", metavar="EMAIL", nargs="?", help=purpose)
    parser.add_argument(
        "--port",
        type=int,
        default=DEFAULT_PORT,
        metavar="N",
        help="the site's port, for the link to name if FITMARK_URL is not set",
    )


def run(options: Namespace) -> int:
    require_site("to make a link for")
    open_site()
    from courseapp.accounts.links import new_link
    from courseapp.accounts.models import User
    from courseapp.accounts.passwords import hand_out_link

    try:
        user = User.objects.get_by_natural_key(options.email) if options.email else None
    except User.DoesNotExist:
        raise Refusal(f"No account has the email {options.email}.") from None
    path = hand_out_link(user, None) if user else new_link()
    print((settings.PUBLIC_URL or f"http://127.0.0.1:{options.port}") + path)
    return 0
