"""Settings for the tests and the type checker."""

SECRET_KEY = "only-for-tests"
USE_TZ = True
