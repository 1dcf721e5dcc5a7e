"""What every host of an instance must share beside the database: the secret key and the files."""

from uuid import uuid4

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from proofplate.errors import Refusal
from proofplate.jobs.models import SharedSetup
from proofplate.teams.files import storage_faults
from proofplate.teams.models import StoredFile

# A small file among the stored ones, which says whose they are.
MARK = "instance-id"


def fingerprint(secret_key: str) -> str:
    return salted_hmac("proofplate.fingerprint", "v1", secret_key, algorithm="sha256").hexdigest()


def locked_setup() -> SharedSetup:
    """The first host to ask makes its own key the instance's."""
    defaults = {"key_fingerprint": fingerprint(settings.SECRET_KEY)}
    return SharedSetup.objects.select_for_update().get_or_create(pk=1, defaults=defaults)[0]


@transaction.atomic
def require_instance_key() -> None:
    """Refuse a host with another key, and hold off a rotation until the transaction ends."""
    in_use = locked_setup().key_fingerprint
    if in_use == fingerprint(settings.SECRET_KEY):
        return
    if in_use in map(fingerprint, settings.SECRET_KEY_FALLBACKS):
        advice = _("A change of key is unfinished: run `proofplate rotatekey`.")
    else:
        advice = _(
            "Give every host the same PROOFPLATE_SECRET_KEY, and restart each after a rotation. "
            "If the key is lost, run `proofplate rotatekey --old-key-lost`."
        )
    problem = _("This host's secret key is not the one that the instance uses.")
    raise Refusal(problem, code="bad_setup", suggestion=advice)


def storage_mark() -> str | None:
    with storage_faults():
        try:
            with default_storage.open(MARK) as file:
                return bytes(file.read(64)).decode(errors="replace").strip()
        except FileNotFoundError:
            return None


@transaction.atomic
def require_instance_storage() -> None:
    """Refuse a host that does not see the files that the others see."""
    setup, found = locked_setup(), storage_mark()
    if setup.storage_mark and setup.storage_mark == found:
        return
    # Files that were moved or restored without their mark are still the instance's.
    newest = list(StoredFile.objects.order_by("-created_at").values_list("path", flat=True)[:10])
    with storage_faults():
        if not (any(map(default_storage.exists, newest)) if newest else not setup.storage_mark):
            raise _other_storage(setup)
        setup.storage_mark = found or setup.storage_mark or uuid4().hex
        if not found:
            default_storage.delete(MARK)
            default_storage.save(MARK, ContentFile(setup.storage_mark.encode()))
    setup.save()


def _other_storage(setup: SharedSetup) -> Refusal:
    advice = "Give every host the same PROOFPLATE_S3_* settings, or the same PROOFPLATE_FILES_DIR."
    if setup.storage_mark:
        advice += f" If this is the place, write {setup.storage_mark} to a file {MARK} there."
    problem = f"The instance's files are not in {settings.FILES_PLACE}."
    return Refusal(problem, code="bad_setup", suggestion=advice)
