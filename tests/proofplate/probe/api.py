from django.urls import path
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response

from proofplate.api.base import ApiView
from proofplate.jobs.steps import latest_step
from proofplate.teams.files import serve_file, store_file
from proofplate.teams.models import StoredFile
from tests.proofplate.probe import work


class Jobs(ApiView):
    def describe(self, subject):
        step = latest_step(subject)
        url = self.url("api:job", subject.pk)
        state = {name: getattr(step, name) for name in ("status", "stage", "attempts", "error")}
        return {"id": subject.pk, "url": url, **state}

    def post(self, request):
        step = work.start(self.actor, self.team, "work", **request.data)
        subject = StoredFile.objects.get(pk=step.subject_id)
        job = self.describe(subject)
        return self.started(job, subject, job["url"])

    def get(self, request, id):
        subject = StoredFile.objects.find(self.actor, id)
        return self.progress(self.describe(subject), subject)


class Uploads(ApiView):
    parser_classes = [MultiPartParser]

    def post(self, request):
        stored = store_file(self.team, request.FILES["file"])
        return Response({"url": self.url("api:upload", stored.pk)}, status=201)

    def get(self, request, id):
        stored = StoredFile.objects.find(self.actor, id)
        return serve_file(request, stored, filename="data.csv", content_type="text/csv")


class Crash(ApiView):
    def get(self, request):
        raise RuntimeError("a secret detail")


urlpatterns = [
    path("jobs/", Jobs.as_view()),
    path("jobs/<uuid:id>/", Jobs.as_view(), name="job"),
    path("uploads/", Uploads.as_view()),
    path("uploads/<uuid:id>/", Uploads.as_view(), name="upload"),
    path("crash/", Crash.as_view()),
]
