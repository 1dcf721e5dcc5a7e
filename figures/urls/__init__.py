from figures.urls import figures, manuscripts, panels, preflights

app_name = "figures"
urlpatterns = [
    *figures.urlpatterns,
    *panels.urlpatterns,
    *preflights.urlpatterns,
    *manuscripts.urlpatterns,
]
