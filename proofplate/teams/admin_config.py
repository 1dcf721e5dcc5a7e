from django.contrib.admin import apps


class TeamAdminConfig(apps.AdminConfig):
    default_site = "proofplate.teams.admin_site.TeamAdminSite"
