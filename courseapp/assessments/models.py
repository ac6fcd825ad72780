from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from courseapp.courses.models import Course, Exercise
from courseapp.people.models import Enrolment, Role
from courseapp.prepared import Prepared
from courseapp.refusals import Refused


class Kind(models.TextChoices):
    HOMEWORK = "homework", "Homework"
    QUIZ = "quiz", "Quiz"
    EXAM = "exam", "Exam"


class Keeps(models.TextChoices):
    BEST = "best", "The best answer"
    LAST = "last", "The last answer"


class When(models.IntegerChoices):
    """When a student is shown something. Each is later than the one before."""

    AT_ONCE = 0, "At once"
    HANDED_IN = 1, "When the student has finished"
    CLOSED = 2, "When it has closed for everyone"
    RELEASED = 3, "When staff release them"


class Assessment(models.Model):
    """After any change to one, to its slots or to its extensions, call `scheduling.apply_changes`."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="assessments")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.HOMEWORK)
    title = models.CharField(max_length=200)
    instructions = models.TextField(blank=True)
    is_published = models.BooleanField(default=False)

    opens_at = models.DateTimeField(null=True, blank=True)
    due_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)  # None: when it is due.
    minutes = models.PositiveIntegerField(null=True, blank=True)
    access_code = models.CharField(max_length=60, blank=True)

    attempts = models.PositiveIntegerField(null=True, blank=True)  # At each question.
    keeps = models.CharField(max_length=4, choices=Keeps, default=Keeps.BEST)
    late_percent = models.DecimalField(max_digits=5, decimal_places=2, default=Decimal(0))  # For each day.
    takes_late_days = models.BooleanField(default=True)

    shows_hints = models.BooleanField(default=False)
    marks_when = models.PositiveSmallIntegerField(choices=When, default=When.CLOSED)
    reasons_when = models.PositiveSmallIntegerField(choices=When, default=When.CLOSED)
    solutions_when = models.PositiveSmallIntegerField(choices=When, default=When.CLOSED)
    released_at = models.DateTimeField(null=True, blank=True)

    # The span in which anyone may be working, extensions and extra time included. None is no bound.
    begins_at = models.DateTimeField(null=True, blank=True)
    over_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = [models.F("due_at").asc(nulls_last=True), "id"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("assessment", args=[self.course.slug, self.pk])

    @property
    def staff_url(self) -> str:
        return reverse("builder", args=[self.course.slug, self.pk])

    @property
    def is_over(self) -> bool:
        return self.over_at is not None and self.over_at < timezone.now()

    @property
    def state(self) -> str:
        """For the class as a whole."""
        if not self.is_published:
            return "Draft"
        if self.begins_at and timezone.now() < self.begins_at:
            return "Scheduled"
        return "Closed" if self.is_over else "Open"

    @property
    def students_sittings(self) -> models.QuerySet["Sitting"]:
        """All but staff's trials. One that was set aside, or whose student was dropped, may yet count."""
        return self.sittings.filter(enrolment__role=Role.STUDENT)

    def hold(self) -> None:
        """Inside a transaction, wait for any other that changes or starts this, and read it afresh.

        It is taken before any student's lock, never after.
        """
        if not (fresh := held_assessment.first(self.pk)):
            raise Refused(f"{self.title} has just been deleted.", 404)
        vars(self).update(vars(fresh))  # Its related rows are forgotten too.


@Prepared
def held_assessment(number: int) -> Iterable[Assessment]:
    return Assessment.objects.select_for_update(no_key=True).filter(pk=number)


class Slot(models.Model):
    """One exercise, or a pool from which each student is dealt some."""

    assessment = models.ForeignKey(Assessment, models.CASCADE, related_name="slots")
    position = models.PositiveIntegerField()
    exercises = models.ManyToManyField(Exercise, related_name="slots")
    pick = models.PositiveIntegerField(default=1)
    points = models.DecimalField(max_digits=6, decimal_places=2)  # For each exercise that is dealt.
    is_removed = models.BooleanField(default=False)  # It no longer counts. Work done on it is kept.

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return f"slot {self.position} of {self.assessment}"


class Extension(models.Model):
    """One student's own dates. Where a date is None, the assessment's holds."""

    assessment = models.ForeignKey(Assessment, models.CASCADE, related_name="extensions")
    enrolment = models.ForeignKey(Enrolment, models.PROTECT, related_name="extensions")
    opens_at = models.DateTimeField(null=True, blank=True)
    due_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)
    extra_minutes = models.PositiveIntegerField(default=0)
    extra_attempts = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assessment", "enrolment"], name="one_extension_each")]

    def __str__(self) -> str:
        return f"extension for {self.enrolment}"


class Sitting(models.Model):
    """One student's go at an assessment. It holds an attempt for each exercise that they were dealt."""

    assessment = models.ForeignKey(Assessment, models.PROTECT, related_name="sittings")
    enrolment = models.ForeignKey(Enrolment, models.PROTECT, related_name="sittings")
    started_at = models.DateTimeField()
    ends_at = models.DateTimeField(null=True)
    reopened_until = models.DateTimeField(null=True)  # Staff have let it run until then, whatever its terms.
    handed_in_at = models.DateTimeField(null=True)
    is_collected = models.BooleanField(default=False)  # It has ended, and its drafts have been dealt with.
    is_set_aside = models.BooleanField(default=False)  # It no longer counts, and the student may start again.
    late_days_used = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["assessment", "enrolment"], condition=Q(is_set_aside=False), name="one_sitting_each"
            )
        ]
        indexes = [models.Index(fields=["ends_at"], condition=Q(is_collected=False), name="uncollected")]

    def __str__(self) -> str:
        return f"{self.enrolment} at {self.assessment}"

    @property
    def staff_url(self) -> str:
        return reverse("sitting", args=[self.assessment.course.slug, self.pk])

    def is_open_at(self, moment: datetime) -> bool:
        has_time = self.ends_at is None or moment <= self.ends_at
        return has_time and not self.handed_in_at and not self.is_set_aside

    @property
    def is_open(self) -> bool:
        return self.is_open_at(timezone.now())


class Reopening(models.Model):
    """Time that staff gave back. Work sent in it is no later than when the sitting had stopped."""

    sitting = models.ForeignKey(Sitting, models.CASCADE, related_name="reopenings")
    stopped_at = models.DateTimeField()
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.sitting} reopened"


def working(path: str = "") -> Q:
    """`Sitting.is_open`, for a query that reaches sittings by `path`."""
    has_time = Q((f"{path}ends_at", None)) | Q((f"{path}ends_at__gte", timezone.now()))
    return has_time & Q((f"{path}handed_in_at", None), (f"{path}is_set_aside", False))


def sittings() -> models.QuerySet[Sitting]:
    return Sitting.objects.select_related("assessment__course", "assessment__column", "enrolment")


@Prepared
def sitting_numbered(number: int) -> Iterable[Sitting]:
    return sittings().filter(pk=number)
