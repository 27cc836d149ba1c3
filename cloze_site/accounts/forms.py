from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth import password_validation

from cloze_site.accounts import throttle
from cloze_site.accounts.models import Teacher

PASSWORD_ADVICE = "At least 8 characters, and not a common password."
TOO_MANY_TRIES = "Too many tries. Wait five minutes, then try again."
TRIES_PER_ACCOUNT = 10
TRIES_PER_ADDRESS = 100


class AddressField(forms.EmailField):
    """An email address in lower case, however a phone's keyboard began it."""

    def __init__(self) -> None:
        widget = forms.EmailInput({"autocomplete": "username", "autofocus": True})
        super().__init__(label="Email address", max_length=150, widget=widget)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").lower()


class LoginForm(auth_forms.AuthenticationForm):
    username = AddressField()
    error_messages = auth_forms.AuthenticationForm.error_messages | {
        "invalid_login": "That email address and password do not match an account."
    }

    def clean(self) -> dict[str, Any]:
        assert self.request is not None
        limits = {
            "login": TRIES_PER_ADDRESS,
            f"login:{self.cleaned_data.get('username')}": TRIES_PER_ACCOUNT,
        }
        if any(throttle.is_blocked(n, self.request, address_limit=limits[n]) for n in limits):
            raise forms.ValidationError(TOO_MANY_TRIES)
        try:
            return super().clean()
        except forms.ValidationError:
            for name in limits:
                throttle.record_failure(name, self.request)
            raise


class SignUpForm(forms.Form):
    email = AddressField()
    password = forms.CharField(
        strip=False,
        help_text=PASSWORD_ADVICE,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean_email(self) -> str:
        email = self.cleaned_data["email"]
        if Teacher.objects.filter(username=email).exists():
            raise forms.ValidationError("There is already an account with this address.")
        return email

    def clean_password(self) -> str:
        password_validation.validate_password(self.cleaned_data["password"])
        return self.cleaned_data["password"]

    def unsaved_teacher(self) -> Teacher:
        teacher = Teacher(username=self.cleaned_data["email"], email=self.cleaned_data["email"])
        teacher.set_password(self.cleaned_data["password"])
        return teacher


class InvitationForm(forms.Form):
    note = forms.CharField(
        label="Who is it for?",
        max_length=100,
        required=False,
        help_text="Optional. Only you see this.",
    )


class NewPasswordForm(auth_forms.SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_ADVICE
        self.fields["new_password2"].label = "New password again"
        self.fields["new_password2"].help_text = ""


class ChangePasswordForm(NewPasswordForm, auth_forms.PasswordChangeForm):
    pass
