"""Whose work a page counts, and which of it."""

from dataclasses import dataclass
from typing import Any

from django.db.models import F, Q, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.http import urlencode

from courseapp.assessments.models import Assessment, Sitting
from courseapp.attempts.models import Submission
from courseapp.courses.models import Course, Exercise
from courseapp.forms import small_number
from courseapp.people.models import IN_CLASS, Enrolment
from grading.text import printable

LESSONS = "lessons"


@dataclass(frozen=True)
class Scope:
    course: Course
    assessment: Assessment | None = None
    only_lessons: bool = False  # With practice.
    section: str = ""

    @property
    def work(self) -> str:
        return str(self.assessment.pk) if self.assessment else LESSONS * self.only_lessons

    @property
    def query(self) -> str:
        """For links that keep the filters."""
        chosen = {name: text for name, text in (("work", self.work), ("section", self.section)) if text}
        return f"?{urlencode(chosen)}" if chosen else ""

    def students(self) -> QuerySet[Enrolment]:
        return self.course.enrolments.filter(IN_CLASS, Q(section=self.section) if self.section else Q())

    def users(self) -> QuerySet[Enrolment, Any]:
        return self.students().exclude(user=None).values("user")

    def by_students(self) -> QuerySet[Submission]:
        """All that they have sent, in any course, that staff may see."""
        # The sum keeps SQLite from looking up every student at every exercise, which takes thrice as long.
        sender = F("student") if self.section else F("student") + 0
        return Submission.objects.alias(sender=sender).filter(sender__in=self.users(), private=False)

    def sent(self) -> QuerySet[Submission]:
        return self.by_students().filter(exercise__in=self.course.exercises.values("pk"))

    def sittings(self) -> QuerySet[Sitting]:
        chosen = Q(assessment=self.assessment) if self.assessment else Q(assessment__course=self.course)
        return (
            Sitting.objects.none()
            if self.only_lessons
            else Sitting.objects.filter(chosen, is_set_aside=False)
        )

    def answers(self) -> QuerySet[Submission]:
        """The graded ones. An answer that was sent after reading the solution shows nothing."""
        if self.assessment:
            chosen = self.by_students().filter(sitting__in=self.sittings().values("pk"))
        elif self.only_lessons:
            chosen = self.sent().filter(sitting=None)
        else:
            set_aside = Sitting.objects.filter(assessment__course=self.course, is_set_aside=True)
            chosen = self.sent().exclude(sitting__in=set_aside.values("pk"))
        return chosen.filter(counts=True, score__isnull=False)

    def exercises(self) -> QuerySet[Exercise]:
        """Those that could have answers."""
        if self.assessment:
            slots = self.assessment.slots.filter(is_removed=False)
            return self.course.exercises.filter(pk__in=slots.values("exercises"))
        chosen = Q(is_public=True) if self.only_lessons else Q()
        return self.course.exercises.filter(chosen, retired=False, private=False)


def scope_in(request: HttpRequest, course: Course) -> Scope:
    work, section = request.GET.get("work", ""), printable(request.GET.get("section", ""))
    if work in ("", LESSONS):
        return Scope(course, None, work == LESSONS, section)
    return Scope(course, get_object_or_404(course.assessments, pk=small_number(work)), False, section)
