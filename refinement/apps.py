from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class RefinementConfig(AppConfig):
    name = "refinement"
    verbose_name = _("Refinement")
