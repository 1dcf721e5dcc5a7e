from django.urls import path

from proofplate.teams.views import audit, joining, keys, members

app_name = "teams"

urlpatterns = [
    path("setup/<str:secret>/", joining.setup, name="setup"),
    path("join/<str:secret>/", joining.join, name="join"),
    path("teams/", members.current, name="current"),
    path("teams/new/", members.create, name="create"),
    path("teams/<uuid:team_id>/", members.switch, name="switch"),
    path("teams/<uuid:team_id>/members/", members.index, name="members"),
    path("teams/<uuid:team_id>/invitations/", members.invitations, name="invitations"),
    path("teams/<uuid:team_id>/keys/", keys.index, name="keys"),
    path("teams/<uuid:team_id>/audit/", audit.log, name="audit"),
    path("teams/<uuid:team_id>/settings/", members.rename, name="settings"),
    path("members/<uuid:pk>/role/", members.set_role, name="set_role"),
    path("members/<uuid:pk>/remove/", members.remove, name="remove_member"),
    path("invitations/<uuid:pk>/revoke/", members.revoke, name="revoke_invitation"),
    path("keys/<uuid:pk>/revoke/", keys.revoke, name="revoke_key"),
]
