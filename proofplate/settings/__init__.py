"""Django's settings. docs/operations.md lists the environment variables that change them."""

from proofplate.settings.accounts import *  # noqa: F403
from proofplate.settings.data import *  # noqa: F403
from proofplate.settings.logs import *  # noqa: F403
from proofplate.settings.product import *  # noqa: F403
from proofplate.settings.web import *  # noqa: F403
from proofplate.settings.work import *  # noqa: F403
