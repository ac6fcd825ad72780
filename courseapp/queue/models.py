from collections.abc import Collection
from datetime import datetime, timedelta
from typing import ClassVar, Self
from uuid import UUID

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from courseapp.accounts.models import User
from courseapp.attempts.models import Attempt, Submission
from courseapp.courses.models import Course, Lesson


class Leased(models.Model):
    """Work that one worker at a time may claim. What it finds is stored only while its token still holds."""

    TERM: ClassVar[timedelta]  # A live worker renews its lease several times over.

    lease = models.UUIDField(null=True)
    leased_until = models.DateTimeField(null=True)
    lapses = models.PositiveIntegerField(default=0)  # Leases that ran out.

    class Meta:
        abstract = True

    @classmethod
    def end_of_term(cls) -> datetime:
        return timezone.now() + cls.TERM

    @classmethod
    def renew(cls, leases: Collection[UUID]) -> None:
        if leases:
            cls._default_manager.filter(lease__in=leases).update(leased_until=cls.end_of_term())

    def if_held(self) -> models.QuerySet[Self]:
        return type(self)._default_manager.filter(pk=self.pk, lease=self.lease)


class Run(models.Model):
    """Code that is only being tried. It is swept away after a day."""

    student = models.ForeignKey(User, models.CASCADE)
    source = models.TextField()
    attempt = models.ForeignKey(Attempt, models.CASCADE, null=True)
    lesson = models.ForeignKey(Lesson, models.CASCADE, null=True)
    content = models.TextField(default="")  # The verdict as JSON, once there is one.
    received_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"run {self.pk}"


class Job(Leased):
    """A submission or a run that has no verdict yet. It is deleted in the transaction that stores one."""

    TERM = timedelta(seconds=15)

    student = models.ForeignKey(User, models.PROTECT)
    submission = models.OneToOneField(Submission, models.PROTECT, null=True)
    run = models.OneToOneField(Run, models.CASCADE, null=True)
    not_before = models.DateTimeField(default=timezone.now, null=True)  # None: until someone requeues it.
    is_slow = models.BooleanField(default=False)
    faults = models.PositiveIntegerField(default=0)
    fault = models.TextField(default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["student"], condition=Q(lease__isnull=False), name="one_running_job_each"
            )
        ]

    def __str__(self) -> str:
        return f"job {self.pk}"


class Task(Leased):
    """Long work for staff: see `tasks`. It is swept away a week after it has finished."""

    TERM = timedelta(seconds=30)

    course = models.ForeignKey(Course, models.CASCADE, related_name="tasks")
    author = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    title = models.TextField()
    function = models.CharField(max_length=200)
    arguments = models.JSONField()
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    note = models.TextField(default="")
    finished_at = models.DateTimeField(null=True, db_index=True)
    result = models.JSONField(null=True)
    problem = models.TextField(default="")  # Why it failed, for its author.

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.course.slug, self.pk])


class Worker(models.Model):
    name = models.CharField(max_length=300, primary_key=True)
    seen_at = models.DateTimeField()
    problem = models.TextField(default="")  # Why it cannot grade.

    def __str__(self) -> str:
        return self.name
