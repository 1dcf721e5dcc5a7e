from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ProvidersConfig(AppConfig):
    name = "proofplate.providers"
    verbose_name = _("Model providers")
