from django.urls import path

from generator.transfer import views

app_name = "transfer"
urlpatterns = [
    path("import/", views.start, name="import"),
    path("import/<int:pk>/", views.preview, name="preview"),
    path("import/texts/<int:pk>/", views.correct, name="correct"),
    path("passages/<int:pk>/export/", views.export, name="export"),
    path("export/", views.export_many, name="export_many"),
]
