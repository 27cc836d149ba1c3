from django.urls import path

from generator.views import editor, library

app_name = "generator"
urlpatterns = [
    path("", library.passages, name="library"),
    path("passages/new/", library.new, name="new"),
    path("passages/<int:pk>/", editor.editor, name="editor"),
    path("passages/<int:pk>/state/", editor.state, name="state"),
    path("passages/<int:pk>/edit/", editor.edit, name="edit"),
    path("passages/<int:pk>/duplicate/", library.duplicate, name="duplicate"),
    path("passages/<int:pk>/delete/", library.delete, name="delete"),
    path("passages/<int:pk>/restore/", library.restore, name="restore"),
    path("passages/<int:pk>/erase/", library.erase, name="erase"),
]
