from django.urls import path

from clustering import similar_views, views

app_name = "clustering"
urlpatterns = [
    path("clusters/", views.clusterings, name="clusterings"),
    path("clusters/<int:run_id>/", views.clustering, name="clustering"),
    path("clusters/<int:run_id>/players.<slug:extension>", views.export, name="export"),
    path("clusters/similar/", similar_views.search, name="search"),
    path("clusters/similar/<int:line_id>/", similar_views.similar, name="similar"),
    path("manage/clusters/new/", views.new, name="new"),
    path("manage/clusters/<int:run_id>/k/", views.change_k, name="change_k"),
    path("manage/clusters/<int:run_id>/names/", views.rename, name="rename"),
    path("manage/clusters/similar/<int:line_id>/", similar_views.save_stats, name="save_stats"),
    path(
        "manage/clusters/stat-sets/<int:stat_set_id>/delete/",
        similar_views.delete_stats,
        name="delete_stats",
    ),
]
