"""A line for each request, and log records as JSON."""

import json
import logging
import re
import time
from collections.abc import Callable
from contextvars import ContextVar
from datetime import UTC, datetime
from uuid import uuid4

from django.http import HttpRequest, HttpResponseBase

logger = logging.getLogger(__name__)

_request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
_SECRET_IN_PATH = re.compile(r"(/(?:join|setup|reset/[^/\s]+)/)[^/\s]+")


class JsonFormatter(logging.Formatter):
    """One object on one line. A record adds keys with `extra={"fields": {...}}`."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            "requestId": _request_id.get(),
            **getattr(record, "fields", {}),
            "traceback": self.formatException(record.exc_info) if record.exc_info else None,
        }
        known = {key: value for key, value in line.items() if value is not None}
        return json.dumps(known, default=str)


class SecretPathFilter(logging.Filter):
    """Django names the path of a request that failed, and an invitation's path lets anyone in."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = _SECRET_IN_PATH.sub(r"\1…", record.getMessage()), None
        return True


class RequestLogMiddleware:
    """Logs the route's name, not the path or the query, which may hold a secret or users' text."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started, request_id = time.monotonic(), uuid4().hex
        token = _request_id.set(request_id)
        try:
            response = self.get_response(request)
            response["X-Request-ID"] = request_id
            if logger.isEnabledFor(logging.INFO):
                _log(request, response.status_code, time.monotonic() - started)
            return response
        finally:
            _request_id.reset(token)


def _log(request: HttpRequest, status: int, seconds: float) -> None:
    route = request.resolver_match.view_name if request.resolver_match else None
    # Finding the user takes the database, which may be why the request failed.
    user = getattr(request, "user", None) if status < 500 else None
    fields = {
        "method": request.method,
        "route": route,
        "status": status,
        "ms": round(seconds * 1000),
        "user": getattr(user, "pk", None),
    }
    logger.info("%s %s %d", request.method, route or "-", status, extra={"fields": fields})
