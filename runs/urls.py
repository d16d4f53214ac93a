from django.urls import path

from runs import views

app_name = "runs"
urlpatterns = [
    path("manage/runs/", views.runs, name="runs"),
    path("manage/runs/<int:run_id>/progress/", views.progress, name="progress"),
    path("manage/runs/<int:run_id>/cancel/", views.cancel, name="cancel"),
]
