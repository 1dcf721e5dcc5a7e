from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from prompthistory.core.records import story_fingerprint
from proofplate.errors import Refusal
from proofplate.teams.models import TeamOwned, TeamScoped

LONGEST_TITLE = 200
MESSAGES_PER_PAGE = 50


class Document(TeamOwned):
    title = models.CharField(_("title"), max_length=LONGEST_TITLE)
    # The first line of an imported chat, without its history.
    header = models.JSONField(default=dict, blank=True)
    updated_at = models.DateTimeField(_("changed"), default=timezone.now)
    deleted_at = models.DateTimeField(_("deleted"), null=True, blank=True)
    # While a large import or undo is being written, the counts from before it.
    held_counts = models.JSONField(null=True, blank=True)
    # Until its first import is whole, nobody sees it.
    is_arriving = models.BooleanField(default=False)

    audit_links = {"document": "pk"}
    indexed_text = ("title",)

    class Meta:
        verbose_name = _("document")
        verbose_name_plural = _("documents")
        indexes = [models.Index(fields=["team", "-updated_at", "id"])]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("prompthistory:document", args=[self.pk])

    def require_available(self) -> None:
        if self.held_counts is not None:
            raise Refusal(
                gettext("A large merge or undo is being saved in “%s”.") % self.title,
                code="unavailable",
                suggestion=gettext("Try again in a moment."),
            )


class Message(TeamScoped):
    document = models.ForeignKey(Document, models.CASCADE, "messages")
    # SillyTavern's messageId: the count of live messages before it.
    number = models.PositiveIntegerField()
    # With its tags, but without their image elements, which belong to GeneratedImage.
    text = models.TextField(blank=True)
    fields = models.JSONField(default=dict, blank=True)
    revision = models.PositiveIntegerField(default=1)
    # A fingerprint of each wording, the present one last, for a merge to know it by.
    stories = models.JSONField(default=list)
    is_reworded_here = models.BooleanField(default=False)
    # While it is reworded here, the text that it was reworded from. Null if that is not known.
    imported_text = models.TextField(null=True, blank=True)  # noqa: DJ001
    imported_by = models.ForeignKey("DocumentImport", models.RESTRICT, "+", null=True, blank=True)
    deleted_at = models.DateTimeField(null=True, blank=True)

    team_path = "document__team"
    audit_links = {"document": "document_id"}

    class Meta:
        indexes = [models.Index(fields=["document", "number"])]

    def __str__(self) -> str:
        return f"{self.document.title[:150]} #{self.number + 1}"

    def get_absolute_url(self) -> str:
        return f"{story_page_url(self.document_id, self.number)}#message-{self.number + 1}"

    def require_available(self) -> None:
        self.document.require_available()

    @property
    def speaker(self) -> str:
        return str(self.fields.get("name") or "")

    def set_text(self, text: str) -> bool:
        """Returns whether more than the prompts changed."""
        story, known = story_fingerprint(text), self.stories
        self.text, self.stories = text, [*(other for other in known if other != story), story]
        return story not in known[-1:]


def story_page_url(document_id: object, message_number: int) -> str:
    page = message_number // MESSAGES_PER_PAGE + 1
    return reverse("prompthistory:document", args=[document_id]) + f"?page={page}" * (page > 1)
