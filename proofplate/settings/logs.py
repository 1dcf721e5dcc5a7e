"""What goes to standard error."""

from proofplate.environment import one_of

_format = one_of("PROOFPLATE_LOG_FORMAT", "plain", "json")
_level = one_of("PROOFPLATE_LOG_LEVEL", "warning", "info", "error").upper()

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"},
        "json": {"()": "proofplate.web.logs.JsonFormatter"},
    },
    "filters": {"secret_paths": {"()": "proofplate.web.logs.SecretPathFilter"}},
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": _format,
            "filters": ["secret_paths"],
        }
    },
    # Libraries stay at WARNING: at INFO the HTTP clients log each address that they call.
    "root": {"handlers": ["stderr"], "level": "ERROR" if _level == "ERROR" else "WARNING"},
    "loggers": {
        "proofplate": {"level": _level},
        "django": {"handlers": [], "level": "WARNING"},
        # A refused request is the client's news.
        "django.request": {"level": "ERROR"},
        "django.security.csrf": {"level": "ERROR"},
    },
}
