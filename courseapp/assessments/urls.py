from django.urls import URLPattern, URLResolver, include, path

from courseapp.assessments import views
from courseapp.assessments.staff import (
    builder_views,
    class_views,
    extension_views,
    release_views,
    sitting_views,
)
from courseapp.assessments.staff import views as staff

assessment = [
    path("", builder_views.builder, name="builder"),
    path("add/", builder_views.add),
    path("pools/<int:slot_number>/", builder_views.pool),
    path("settings/", staff.settings),
    path("publish", staff.publish, {"is_published": True}),
    path("unpublish", staff.publish, {"is_published": False}),
    path("duplicate", staff.duplicate),
    path("delete/", staff.delete),
    path("release/", release_views.release, {"is_released": True}),
    path("take-back/", release_views.release, {"is_released": False}),
    path("class/", class_views.whole_class),
    path("extensions/section/", extension_views.extend_section),
    path("extensions/<int:place>/", extension_views.extend_student),
]
sitting = [
    path("", sitting_views.paper, name="sitting"),
    path("reopen/", sitting_views.reopen),
    path("set-aside/", sitting_views.set_aside, {"is_set_aside": True}),
    path("bring-back/", sitting_views.set_aside, {"is_set_aside": False}),
]
in_course: list[URLPattern | URLResolver] = [
    path("due/", views.due_next, name="due"),
    path("due/<int:number>/", views.assessment_page, name="assessment"),
    path("due/<int:number>/start", views.start),
    path("due/<int:number>/clock", views.clock),
    path("due/<int:number>/hand-in", views.finish),
    path("assessments/", staff.assessments, name="assessments"),
    path("assessments/new/<slug:kind>/", staff.new),
    path("assessments/<int:number>/", include(assessment)),
    path("sittings/<int:number>/", include(sitting)),
]
