"""``reset-password``: a link for a teacher who is locked out of a site that sends no mail."""

from argparse import ArgumentParser, Namespace

from django.conf import settings

from cloze_site.commands.startup import DEFAULT_PORT, open_site
from cloze_site.upkeep.schema import has_accounts
from ml.errors import InputError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("address", help="the teacher's email address")


def run(arguments: Namespace) -> int:
    open_site()
    from cloze_site.accounts.models import Teacher
    from cloze_site.accounts.passwords import reset_path

    address = arguments.address.strip().lower()
    teacher = has_accounts() and Teacher.objects.filter(username=address).first()
    if not teacher:
        raise InputError(f"No account has the address {address}.")
    print("This link sets a new password. It works once, for three days:")
    print(f"  {settings.PUBLIC_URL or f'http://127.0.0.1:{DEFAULT_PORT}'}{reset_path(teacher)}")
    if not settings.PUBLIC_URL:
        print("If the site is at another address or port, change the start of the link to match.")
    return 0
