from django.utils.translation import gettext_lazy as _

from proofplate.teams.audit import AuditAction


class BinAction(AuditAction):
    DELETED = "bin.deleted", _("Moved to the bin")
    RESTORED = "bin.restored", _("Restored from the bin")
    ERASED = "bin.erased", _("Erased for good")
    PART_ERASED = "bin.part_erased", _("Erased a part, and kept the rest")
