from django.http import HttpResponse
from django.shortcuts import render

from proofplate.teams.pages import TeamRequest, team_page


@team_page()
def listing(request: TeamRequest) -> HttpResponse:
    return render(request, "base.html")
