from django.urls import URLPattern, URLResolver, include, path

from courseapp.authoring import (
    editing,
    file_views,
    inserting,
    listing,
    preview_views,
    publishing_views,
    starting_views,
    transfer_views,
    versions,
)

item = [
    path("", editing.item_page),
    path("fields", editing.fields),
    path("save", editing.save),
    path("discard", editing.discard),
    path("delete", editing.delete),
    path("preview", preview_views.preview),
    path("versions/", versions.versions_page),
    path("restore", versions.restore),
    path("publish", file_views.publish),
    path("download", file_views.download),
    path("upload", file_views.replace_dataset),
    path("snippet", inserting.snippet),
    path("hold-out", file_views.hold_out),
]
# Under a variant are the addresses that a student's card posts to.
preview = [
    path("status", preview_views.status, {"is_placed": False}),
    path("placed", preview_views.status, {"is_placed": True}),
    path("<int:place>/", preview_views.variant),
    path("<int:place>/submit", preview_views.answer, {"action": "submit"}),
    path("<int:place>/run", preview_views.answer, {"action": "run"}),
    path("<int:place>/echo", preview_views.echo),
    path("<int:place>/figure", preview_views.frame),
    path("<int:place>/upload", preview_views.upload),
]
library: list[URLPattern | URLResolver] = [
    path("", listing.library, name="library"),
    path("drafts/", listing.drafts),
    path("drafts/settle", publishing_views.settle_drafts),
    path("published/<int:number>/", publishing_views.published),
    path("order/", publishing_views.order),
    path("new/", starting_views.new_exercise),
    path("new/lesson", starting_views.new_lesson),
    path("new/copy", starting_views.copy),
    path("new/dataset/upload", file_views.upload_dataset),
    path("new/image/upload", file_views.upload_image),
    path("transfer/", transfer_views.transfer_page),
    path("transfer/download", transfer_views.download),
    path("transfer/bank/upload", transfer_views.upload, {"is_bank": True}),
    path("transfer/zip/upload", transfer_views.upload, {"is_bank": False}),
    path("uploads/<int:number>/", transfer_views.report_page),
    path("uploads/<int:number>/settle", transfer_views.settle),
    path("previews/<int:number>/", include(preview)),
    path("tried/<int:number>/<slug:action>", preview_views.tried),
    path("<slug:section>/<str:name>/", include(item)),
]
in_course = [
    path("library/", include(library)),
    path("library/exercises/<slug:slug>/unexplained/", include("courseapp.authoring.unexplained.urls")),
]
