"""Who is doing what in an assessment."""

import math

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from courseapp.assessments.staff import extending, progress
from courseapp.assessments.staff.views import about, assessment_in
from courseapp.courses.access import for_staff
from courseapp.courses.models import Course
from courseapp.forms import matching, search_in
from courseapp.gradebook.students import sections_of
from courseapp.people.pairing import unclaimed_in
from courseapp.tables import sort_in

PAGE_SIZE = 100


@for_staff
def whole_class(request: HttpRequest, course: Course, number: int) -> HttpResponse:
    assessment = assessment_in(course, number)
    rows, search, sections = progress.class_in(assessment), search_in(request), sections_of(course)
    counts = dict(rows.order_by().values_list("stage").annotate(Count("id")))
    if search:
        rows = rows.filter(matching(search, "name", "email", "student_id"))
    if (section := request.GET.get("section")) in sections:
        rows = rows.filter(section=section)
    if (stage := request.GET.get("state", "")) in progress.STAGES:
        rows = rows.filter(stage=progress.STAGES[stage])
    sort = sort_in(request, progress.ORDERS, "name")
    page = Paginator(progress.in_order(rows, sort), PAGE_SIZE).get_page(request.GET.get("page"))
    extensions = {
        each.enrolment_id: each
        for each in assessment.extensions.filter(enrolment__in=[row.pk for row in page])
    }
    answered = progress.answered_in([row.sitting_number for row in page if row.sitting_number])
    for row in page:
        row.answered = answered.get(row.sitting_number)
        row.extension = extending.in_words(extending.values_of(extensions.get(row.pk)))
        row.minutes_left = row.ends_at and math.ceil((row.ends_at - timezone.now()).total_seconds() / 60)
    set_aside = assessment.students_sittings.filter(is_set_aside=True).select_related("enrolment")
    context = {
        "page": page,
        "sort": sort,
        "search": search,
        "sections": sections,
        "section": section,
        "state": stage,
        "counts": [counts.get(each, 0) for each in progress.STAGES.values()],
        "unclaimed": unclaimed_in(course).count(),
        "to_mark": progress.awaiting_markers(course).get(assessment.pk),
        "has_class": bool(counts),
        "set_aside": set_aside.order_by("-id")[:PAGE_SIZE],
    }
    return render(request, "assessments/staff/class.html", about(assessment, "class") | context)
