from django.urls import include, path

urlpatterns = [
    path("accounts/", include("cloze_site.accounts.urls")),
    path("jobs/", include("cloze_site.jobs.urls")),
    path("solve/", include("solver.urls")),
    path("", include("generator.urls")),
    path("", include("generator.transfer.urls")),
    path("", include("exams.urls")),
    path("", include("study.urls")),
]
