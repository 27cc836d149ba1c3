"""One-time links: the only way to get an account."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from cloze_site.accounts.models import Invitation, Teacher

LIFETIME = timedelta(days=14)


def invite(by: Teacher | None = None, note: str = "", *, first_account: bool = False) -> str:
    """Returns the path of a new link. It cannot be shown again."""
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(
        digest=_digest(token),
        invited_by=by,
        note=note,
        first_account=first_account,
        expires_at=timezone.now() + LIFETIME,
    )
    return reverse("accounts:sign_up", args=[token])


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def find(token: str) -> Invitation | None:
    return open_invitations().filter(digest=_digest(token)).first()


@transaction.atomic
def accept(invitation: Invitation, teacher: Teacher) -> bool:
    """Saves the new teacher, unless someone else has just used the link."""
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if deleted:
        teacher.save()
        Invitation.objects.filter(first_account=True).delete()
    return bool(deleted)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
