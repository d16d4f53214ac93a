from django.urls import path
from django.views.generic import TemplateView

app_name = "surveys"
urlpatterns = [
    path("manage/surveys/", TemplateView.as_view(template_name="base.html"), name="surveys")
]
