from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from proofplate.api.base import ApiView
from proofplate.api.openapi import query_parameters
from proofplate.api.pagination import page_of
from proofplate.providers.api import shapes
from proofplate.providers.services.ledger import list_calls
from proofplate.providers.services.roles import use_practice


class Setup(ApiView):
    @extend_schema(responses=shapes.ProviderSetup)
    def get(self, request: Request) -> Response:
        """The model in each of the team's roles, and this month's budget."""
        return Response(shapes.ProviderSetup.of(self.team))


class Practice(ApiView):
    @extend_schema(request=None, responses=shapes.ProviderSetup)
    def post(self, request: Request) -> Response:
        """Give all three roles to the practice provider, which needs no key."""
        use_practice(self.actor, self.team)
        return Response(shapes.ProviderSetup.of(self.team))


class Calls(ApiView):
    @extend_schema(
        parameters=query_parameters(shapes.CallQuery), responses=page_of(shapes.ProviderCall)
    )
    def get(self, request: Request) -> Response:
        """The ledger of calls to models, newest first."""
        calls, query = list_calls(self.actor, self.team), self.query(shapes.CallQuery)
        filters = {
            "actor_name__iexact": query.actor,
            "role": query.role,
            "outcome": query.outcome,
            "subject_id": query.subject,
            "created_at__gte": query.since,
            "created_at__lt": query.until,
        }
        calls = calls.filter(**{name: value for name, value in filters.items() if value})
        return self.page(query, calls, shapes.ProviderCall.of)
