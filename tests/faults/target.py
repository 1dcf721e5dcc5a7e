"""One operation of the OpenAPI schema, with real rows to call it on."""

import json
from collections import Counter
from contextlib import contextmanager
from functools import cache
from urllib.parse import urlencode

import requests
import schemathesis
from django.db import transaction
from django.urls import reverse
from drf_spectacular.generators import SchemaGenerator
from schemathesis.checks import not_a_server_error
from schemathesis.core.transport import Response
from schemathesis.specs.openapi import checks

from tests.proofplate.test_routes import ROUTES
from tests.support.cast import api_client

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
API_ROUTES = {
    str(route): route
    for route in ROUTES
    if route.name.startswith("api:") and route.name not in ("api:schema", "api:docs")
}


@cache
def schema():
    document = json.loads(json.dumps(SchemaGenerator().get_schema(public=True), default=str))
    return schemathesis.openapi.from_dict(document)


@contextmanager
def undone():
    block = transaction.atomic()
    block._from_testcase = True  # as Django marks a test's own, so that a durable one may nest
    with block:
        yield
        transaction.set_rollback(True)


class Target:
    """`good` is what the route's table sends: a body, or else a query."""

    def __init__(self, route, cast):
        call = route.prepare(cast)
        self.method, self.path = route.method, reverse(route.name, args=call.args)
        self.operation = schema().find_operation_by_path(self.method, self.path)
        self.is_form, self.has_body = call.multipart, bool(self.operation.body)
        self.good = json.loads(json.dumps(call.data or {}, default=str))
        self.files = {
            name: (value.name, value.read())
            for name, value in (call.data or {}).items()
            if hasattr(value, "read") and self.good.pop(name)
        }
        self.client = api_client(cast.owner, cast.team)
        self.statuses = Counter()

    @property
    def body_shape(self):
        described = schema().raw_schema["paths"][self.operation.path][self.method.lower()]
        [content] = described["requestBody"]["content"].values()
        return content["schema"]

    def send_good(self, headers=None):
        return (
            self.send(None, self.good, headers)
            if self.has_body
            else self.send(self.good, None, headers)
        )

    def send(self, query, body, headers=None, files=None):
        content, media_type = json.dumps(body) if self.has_body else "", "application/json"
        if self.is_form:
            content, media_type = _multipart(body, self.files if files is None else files)
        text = urlencode(query or {}, doseq=True, errors="surrogatepass")
        return self._checked(self.method, f"{self.path}?{text}", content, media_type, headers)

    def follow(self, url):
        return self._checked("GET", url.removeprefix("http://testserver"))

    def _checked(self, method, path, content="", media_type="", headers=None):
        try:
            reply = self.client.generic(method, path, content, media_type, headers=headers)
            operation = schema().find_operation_by_path(method, path.partition("?")[0])
            validate(operation, reply)
        except BaseException as error:
            error.add_note(f"Sent {method} {path[:500]} {content[:1500]!r} {headers}")
            raise
        self.statuses[reply.status_code] += 1
        return reply


def validate(operation, reply):
    response = Response(
        status_code=reply.status_code,
        headers={name.lower(): [value] for name, value in reply.items()},
        content=reply.getvalue(),
        request=requests.Request(operation.method, "http://testserver/").prepare(),
        elapsed=0,
        verify=True,
    )
    ids = {parameter.name: "ID" for parameter in operation.path_parameters}
    operation.Case(path_parameters=ids).validate_response(response, checks=CHECKS)


def _multipart(fields, files):
    """By hand, since a library would mend or refuse the awkward text."""
    parts = [(f'name="{name}"; filename="{file[0]}"', file[1]) for name, file in files.items()]
    for name, value in fields.items() if isinstance(fields, dict) else []:
        parts.append((f'name="{name}"', _bytes(value)))
    body = b"".join(
        _bytes(f"--edge\r\nContent-Disposition: form-data; {names}\r\n\r\n") + content + b"\r\n"
        for names, content in parts
    )
    return body + b"--edge--\r\n", "multipart/form-data; boundary=edge"


def _bytes(value):
    return str(value).encode(errors="surrogatepass")
