from django.urls import path

from players import feature_views, views
from players.import_views import STATS

app_name = "players"
urlpatterns = [
    path("leagues/", views.leagues, name="leagues"),
    path("leagues/<slug:slug>/", views.league, name="league"),
    path("leagues/<slug:slug>/stats.<str:extension>", views.download, name="download"),
    path("manage/leagues/<slug:slug>/", views.league_settings, name="settings"),
    path(
        "manage/leagues/<slug:slug>/aliases/<int:alias_id>/forget/",
        views.forget_alias,
        name="forget_alias",
    ),
    path(
        "manage/leagues/<slug:slug>/seasons/<int:season_id>/remove/",
        views.remove,
        name="remove_season",
    ),
    path(
        "manage/leagues/<str:slug>/features/<int:group_id>/",
        feature_views.features,
        name="features",
    ),
    *STATS.urls(),
]
