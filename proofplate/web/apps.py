from django.apps import AppConfig
from django.core import checks

from proofplate.web.checks import check_setup


class WebConfig(AppConfig):
    name = "proofplate.web"

    def ready(self) -> None:
        checks.register(check_setup)
