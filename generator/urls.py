from django.urls import URLPattern

app_name = "generator"
urlpatterns: list[URLPattern] = []
