from figures.urls import figures, manuscripts, preflights

app_name = "figures"
urlpatterns = [*figures.urlpatterns, *preflights.urlpatterns, *manuscripts.urlpatterns]
