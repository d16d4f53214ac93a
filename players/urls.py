from django.urls import path
from django.views.generic import TemplateView

app_name = "players"
page = TemplateView.as_view(template_name="base.html")
urlpatterns = [
    path("leagues/", page, name="leagues"),
    path("leagues/<str:slug>/", page, name="league"),
]
