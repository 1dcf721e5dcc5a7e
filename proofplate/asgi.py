"""What the web server runs."""

from proofplate.startup import set_up_django

set_up_django()

from proofplate.api.gateway import Gateway  # noqa: E402

application = Gateway()
