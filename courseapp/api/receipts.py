"""Take a request in once, however often it is sent."""

from collections.abc import Callable, Iterable

from django.db import transaction

from courseapp.accounts.guests import lock_writer
from courseapp.accounts.links import hashed
from courseapp.accounts.models import User
from courseapp.api.models import Receipt
from courseapp.attempts.models import Submission
from courseapp.inserting import insert
from courseapp.prepared import Prepared
from courseapp.refusals import Refused


@Prepared
def receipt_for(student: int, key_hash: str) -> Iterable[Receipt]:
    return Receipt.objects.filter(user=student, key_hash=key_hash)


@transaction.atomic
def once(student: User, key: str, request: str, receive: Callable[[], Submission]) -> Submission:
    """A repeat is answered before any rule is asked, since the first may have used the last attempt."""
    lock_writer(student.pk)
    if receipt := receipt_for.first(student.pk, hashed(key)):
        if receipt.request_hash != hashed(request):
            raise Refused("That Idempotency-Key was used for another request. Give each answer its own.")
        return receipt.submission
    submission = receive()
    insert(Receipt(user=student, key_hash=hashed(key), request_hash=hashed(request), submission=submission))
    return submission
