from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class JobsConfig(AppConfig):
    name = "proofplate.jobs"
    verbose_name = _("Background work")
