from django.urls import path

from solver import views

app_name = "solver"
urlpatterns = [
    path("", views.solve, name="solve"),
    path("<uuid:pk>/", views.solution, name="solution"),
]
