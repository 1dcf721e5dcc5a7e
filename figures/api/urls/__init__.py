from figures.api.urls import figures, manuscripts, panels, preflights

urlpatterns = [
    *figures.urlpatterns,
    *panels.urlpatterns,
    *preflights.urlpatterns,
    *manuscripts.urlpatterns,
]
