from django.urls import path
from django.views.generic import TemplateView

app_name = "players"
urlpatterns = [path("leagues/", TemplateView.as_view(template_name="base.html"), name="leagues")]
