from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from prompthistory import queries
from prompthistory.api import prompt_shapes as shapes
from prompthistory.services import preferences
from proofplate.api.base import ApiView
from proofplate.api.openapi import query_parameters
from proofplate.api.pagination import ListQuery, page_of


class Presets(ApiView):
    @extend_schema(parameters=query_parameters(ListQuery), responses=page_of(shapes.Preset))
    def get(self, request: Request) -> Response:
        """The team's saved feedback, oldest first."""
        rows = queries.presets().of_team(self.team)
        return self.page(self.query(ListQuery), rows, shapes.Preset.of, "created_at")

    @extend_schema(request=shapes.PresetRequest, responses={201: shapes.Preset})
    def post(self, request: Request) -> Response:
        """Save feedback under a name. A name that is taken changes that preset."""
        asked = self.body(shapes.PresetRequest)
        preset = preferences.save_preset(self.actor, self.team, asked.name, asked.feedback)
        return Response(shapes.Preset.of(preset), status=201)


class Preset(ApiView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Delete a preset."""
        preferences.delete_preset(self.actor, queries.presets().find(self.actor, id))
        return Response(status=204)


class UpdateTemplate(ApiView):
    @extend_schema(responses=shapes.UpdateTemplate)
    def get(self, request: Request) -> Response:
        """The words in which the team's writer is asked for a new prompt."""
        return Response(shapes.UpdateTemplate(text=preferences.update_template(self.team)))

    @extend_schema(request=shapes.UpdateTemplate, responses=shapes.UpdateTemplate)
    def put(self, request: Request) -> Response:
        """Change them. They must hold `{{{currentPrompt}}}` and `{{{userFeedback}}}`."""
        text = self.body(shapes.UpdateTemplate).text
        preferences.set_update_template(self.actor, self.team, text)
        return self.get(request)
