"""Changing a password, and resetting a forgotten one by mail or by a link from the operator."""

from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.tokens import default_token_generator
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode

from cloze_site.accounts import throttle
from cloze_site.accounts.forms import TOO_MANY_TRIES, ChangePasswordForm, NewPasswordForm
from cloze_site.accounts.models import Teacher

MAILS_PER_ADDRESS = 10


def reset_path(teacher: Teacher) -> str:
    """Works until the password is changed, its owner logs in, or three days pass."""
    token = default_token_generator.make_token(teacher)
    return reverse("accounts:reset", args=[urlsafe_base64_encode(str(teacher.pk).encode()), token])


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    # A mailed link never takes its host from the request, which anyone can forge.
    if not (settings.EMAIL_HOST and settings.PUBLIC_URL):
        return render(request, "accounts/forgotten.html")
    form = PasswordResetForm(request.POST if request.method == "POST" else None)
    form.fields["email"].label = "Email address"
    if form.is_valid() and throttle.is_blocked("reset", request, address_limit=MAILS_PER_ADDRESS):
        form.add_error(None, TOO_MANY_TRIES)
    if not form.is_valid():
        return render(request, "accounts/forgotten.html", {"form": form})
    throttle.record_failure("reset", request)
    form.save(
        domain_override=urlsplit(settings.PUBLIC_URL).netloc,
        subject_template_name="accounts/reset_subject.txt",
        email_template_name="accounts/reset_mail.txt",
        extra_email_context={"site_url": settings.PUBLIC_URL},
    )
    messages.success(request, "If that address has an account, a link is on its way to it.")
    return redirect("accounts:login")


class Change(SuccessMessageMixin, auth_views.PasswordChangeView):
    template_name = "accounts/password.html"
    form_class = ChangePasswordForm
    success_url = reverse_lazy("accounts:account")
    success_message = "Your password has been changed."
    extra_context = {"validlink": True}


class Reset(auth_views.PasswordResetConfirmView):
    template_name = "accounts/password.html"
    form_class = NewPasswordForm
    success_url = "/"
    post_reset_login = True
