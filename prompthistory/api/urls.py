from django.urls import path

from prompthistory.api import documents, jobs, positions, preferences, transfer

urlpatterns = [
    path("documents/", documents.Documents.as_view(), name="documents"),
    path("documents/import/", transfer.Import.as_view(), name="document_import"),
    path("documents/<uuid:id>/", documents.Document.as_view(), name="document"),
    path("documents/<uuid:id>/messages/", documents.Messages.as_view(), name="messages"),
    path("documents/<uuid:id>/import/", transfer.Merge.as_view(), name="document_merge"),
    path("documents/<uuid:id>/import/undo/", transfer.UndoMerge.as_view(), name="document_undo"),
    path("documents/<uuid:id>/export/", transfer.Export.as_view(), name="document_export"),
    path("documents/<uuid:id>/feedback/", jobs.BatchFeedback.as_view(), name="document_feedback"),
    path("documents/<uuid:id>/images/", jobs.DrawMissing.as_view(), name="document_images"),
    path("messages/<uuid:id>/", documents.Message.as_view(), name="message"),
    path("positions/", positions.Positions.as_view(), name="positions"),
    path("positions/<uuid:id>/", positions.Position.as_view(), name="position"),
    path("positions/<uuid:id>/versions/", positions.Versions.as_view(), name="position_versions"),
    path("positions/<uuid:id>/feedback/", jobs.Feedback.as_view(), name="position_feedback"),
    path("positions/<uuid:id>/revert/", positions.Revert.as_view(), name="position_revert"),
    path("positions/<uuid:id>/images/", positions.Images.as_view(), name="position_images"),
    path("positions/<uuid:id>/compare/", positions.Compare.as_view(), name="position_compare"),
    path("images/<uuid:id>/", positions.Image.as_view(), name="prompt_image"),
    path("images/<uuid:id>/file/", positions.ImageFile.as_view(), name="prompt_image_file"),
    path("prompt-jobs/", jobs.Jobs.as_view(), name="prompt_jobs"),
    path("prompt-jobs/<uuid:id>/", jobs.Job.as_view(), name="prompt_job"),
    path("prompt-jobs/<uuid:id>/cancel/", jobs.Cancel.as_view(), name="prompt_job_cancel"),
    path("prompt-jobs/<uuid:id>/continue/", jobs.Continue.as_view(), name="prompt_job_continue"),
    path("presets/", preferences.Presets.as_view(), name="presets"),
    path("presets/<uuid:id>/", preferences.Preset.as_view(), name="preset"),
    path("update-template/", preferences.UpdateTemplate.as_view(), name="update_template"),
]
