"""`fitmark erase`: remove one person, and all that the site holds about them."""

from argparse import ArgumentParser, Namespace

from courseapp.cli import Refusal
from courseapp.commands.existing_site import require_site
from courseapp.commands.site import open_site
from grading.text import counted


def add_arguments(parser: ArgumentParser) -> None:
    purpose = "an account's email, or the email, login or student id of places that nobody has claimed"
    parser.add_argument("person", metavar="PERSON", help=purpose)
    parser.add_argument("--yes", action="store_true", help="do not ask first")


def run(options: Namespace) -> int:
    require_site("to erase anyone from")
    open_site()
    from courseapp.accounts.models import plain_email
    from courseapp.operations.erasing import erase
    from courseapp.operations.subjects import subject_called, summary_of, unclaimed_places
    from courseapp.refusals import Refused

    if not (subject := subject_called(options.person)):
        raise Refusal(f"No account or unclaimed place is known as {options.person}.")
    print(f"{subject.name}, {'an account' if subject.user else 'with no account'}")
    for place in subject.places:
        print(f"  {place.course.title}: {place.person.label}, {place.get_role_display().lower()}")
    print("Records:", ", ".join(f"{name} {count:,}" for name, count in summary_of(subject)))
    if not options.yes and plain_email(confirmation(subject.key)) != subject.key:
        raise Refusal(f"That is not {subject.key}, so nothing was erased.")
    try:
        erase(subject, None)
    except Refused as refused:
        raise Refusal(str(refused)) from refused
    print("The data is erased. Backups that were made before now still hold it.")
    if left := unclaimed_places(subject.key):
        print(
            f"Rosters still have {counted(len(left), 'unclaimed place')} with that address. Run this again."
        )
    return 0


def confirmation(key: str) -> str:
    try:
        return input(f"This cannot be undone. To erase them, type {key}: ")
    except EOFError:
        raise Refusal("There is nobody to ask, so nothing was erased. Add --yes.") from None
