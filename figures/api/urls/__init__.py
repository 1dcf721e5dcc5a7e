from figures.api.urls import figures, manuscripts, preflights

urlpatterns = [*figures.urlpatterns, *preflights.urlpatterns, *manuscripts.urlpatterns]
