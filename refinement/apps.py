from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class RefinementConfig(AppConfig):
    name = "refinement"
    verbose_name = _("Refinement")

    def ready(self) -> None:
        from prompthistory.signals import document_deleted, document_held
        from refinement.services.sessions import cancel_sessions_of, require_no_sessions_of

        document_deleted.connect(cancel_sessions_of)
        document_held.connect(require_no_sessions_of)
