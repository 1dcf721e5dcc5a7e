from django.apps import AppConfig
from django.utils.translation import gettext, gettext_lazy

from prompthistory.core import wording


class PromptHistoryConfig(AppConfig):
    name = "prompthistory"
    verbose_name = gettext_lazy("Prompt history")

    def ready(self) -> None:
        wording.translator = gettext
