from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from config import health, home

api: list[URLPattern | URLResolver] = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="api:schema"), name="docs"),
    path("", include("runs.api")),
    path("", include("players.api")),
    path("", include("surveys.api")),
    path("", include("surveys.imports.api")),
    path("", include("clustering.api")),
    path("", include("ratings.api")),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("healthz", health.healthz, name="healthz"),
    path("sign-in/", auth.LoginView.as_view(), name="login"),
    path("sign-out/", auth.LogoutView.as_view(), name="logout"),
    path("records/", admin.site.urls),
    path("api/v1/", include((api, "api"))),
    path("", include("runs.urls")),
    path("", include("players.urls")),
    path("", include("surveys.urls")),
    path("", include("surveys.imports.views")),
    path("", include("clustering.urls")),
    path("", include("ratings.urls")),
]
