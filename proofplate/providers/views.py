from django.http import HttpResponse
from django.shortcuts import redirect

from proofplate.teams.pages import TeamRequest, team_page


@team_page()
def setup(request: TeamRequest) -> HttpResponse:
    return redirect("teams:members", request.team.pk)
