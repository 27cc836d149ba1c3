from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from cloze_site.accounts import passwords, views

app_name = "accounts"
urlpatterns = [
    path("", views.account, name="account"),
    path("login/", views.LogIn.as_view(), name="login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("sign-up/<token>/", views.sign_up, name="sign_up"),
    path("invitations/<int:pk>/withdraw/", views.withdraw, name="withdraw"),
    path("password/", passwords.Change.as_view(), name="change_password"),
    path("forgotten/", passwords.forgotten, name="forgotten"),
    path("reset/<uidb64>/<token>/", passwords.Reset.as_view(), name="reset"),
]
