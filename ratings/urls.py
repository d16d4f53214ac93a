from django.urls import path
from django.views.generic import TemplateView

app_name = "ratings"
urlpatterns = [path("editions/", TemplateView.as_view(template_name="base.html"), name="editions")]
