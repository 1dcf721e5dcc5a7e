"""Where things are kept."""

import os
from pathlib import Path
from typing import Any

from proofplate.environment import bucket, database, env
from proofplate.home import open_home, secret_keys

DATA_HOME = open_home()
PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DATABASES = {"default": database(DATA_HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    # Shared by every process, as the limit on sign-in attempts needs.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "proofplate_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "process": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}

MEDIA_ROOT = (
    Path(env.str("PROOFPLATE_FILES_DIR", "") or DATA_HOME / "files").expanduser().absolute()
)
FILES_PLACE = f"the folder {MEDIA_ROOT}"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket := bucket():
    STORAGES["default"] = {"BACKEND": "proofplate.backups.s3.BucketStorage", "OPTIONS": _bucket}
    FILES_PLACE = f"the bucket {_bucket['bucket_name']}/{_bucket['location']}".rstrip("/")

STATIC_URL = "/static/"
STATIC_ROOT = DATA_HOME / "static"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

# Read from os.environ, since django-environ takes a value that starts with "$" for a variable.
_given_key = os.environ.get("PROOFPLATE_SECRET_KEY")
SECRET_KEY_IS_GIVEN = bool(_given_key)
SECRET_KEY, *SECRET_KEY_FALLBACKS = [_given_key] if _given_key else secret_keys(DATA_HOME)
if _old_key := os.environ.get("PROOFPLATE_OLD_SECRET_KEY"):
    SECRET_KEY_FALLBACKS.append(_old_key)
