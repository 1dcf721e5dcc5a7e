from django.utils.translation import gettext_lazy as _

from proofplate.teams.audit import AuditAction


class HistoryAction(AuditAction):
    DOCUMENT_CREATED = "document.created", _("Made a document")
    DOCUMENT_RENAMED = "document.renamed", _("Renamed a document")
    DOCUMENT_IMPORTED = "document.imported", _("Imported a file")
    IMPORT_UNDONE = "document.import_undone", _("Undid a merge")
    DOCUMENT_DELETED = "document.deleted", _("Deleted a document")
    DOCUMENT_RESTORED = "document.restored", _("Restored a document")
    MESSAGE_ADDED = "message.added", _("Added a message")
    MESSAGE_EDITED = "message.edited", _("Edited a message")
    MESSAGE_DELETED = "message.deleted", _("Deleted a message")
    PROMPT_CREATED = "prompt.created", _("Added a prompt")
    PROMPT_EDITED = "prompt.edited", _("Edited a prompt")
    PROMPT_UPDATED = "prompt.updated", _("Updated a prompt from feedback")
    PROMPT_REVERTED = "prompt.reverted", _("Reverted a prompt")
    PROMPT_PROPOSED = "prompt.proposed", _("Added a candidate prompt")
    PROMPT_ADOPTED = "prompt.adopted", _("Adopted a candidate prompt")
    PROMPT_MERGED = "prompt.merged", _("Took a prompt from an imported file")
    TAG_REMOVED = "prompt.tag_removed", _("Removed a prompt tag")
    TAG_RESTORED = "prompt.tag_restored", _("Put a prompt tag back")
    TAGS_CHANGED = "prompt.tags_changed", _("Changed many prompt tags at once")
    IMAGE_GENERATED = "image.generated", _("Drew a picture")
    IMAGE_SHOWN = "image.shown", _("Put a picture in the story")
    IMAGE_HIDDEN = "image.hidden", _("Took a picture out of the story")
    IMAGE_DELETED = "image.deleted", _("Deleted a picture")
    JOB_STARTED = "prompt_job.started", _("Asked for an update or a drawing")
    JOB_CANCELLED = "prompt_job.cancelled", _("Cancelled an update or a drawing")
    PRESET_SAVED = "preset.saved", _("Saved a feedback preset")
    PRESET_DELETED = "preset.deleted", _("Deleted a feedback preset")
    TEMPLATE_CHANGED = "template.changed", _("Changed the update template")
