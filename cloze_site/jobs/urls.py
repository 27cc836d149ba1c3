from django.urls import path

from cloze_site.jobs import views

app_name = "jobs"
urlpatterns = [path("<uuid:pk>/retry/", views.retry, name="retry")]
