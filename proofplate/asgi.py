"""What the web server runs."""

import gc

from proofplate.startup import set_up_django

set_up_django()

from proofplate.api.gateway import Gateway  # noqa: E402

application = Gateway()
gc.freeze()  # What is loaded by now stays, so the collector need not search it.
