from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone

from courseapp.accounts.models import User
from courseapp.courses.models import Exercise, Version
from grading.verdict import Status, Verdict

# A submission's status is one of these, or that of its current grade.
QUEUED = "queued"
AWAITING_PERSON = "awaiting"
FREE_STATUSES = (Status.INVALID, Status.FAULT)  # These give the attempt back.
# Staff never see a private self-check, nor the work of a guest.
OPEN_TO_STAFF = models.Q(private=False, student__email__isnull=False)


class Attempt(models.Model):
    """One student's meeting with one variant. It may hold many submissions."""

    student = models.ForeignKey(User, models.PROTECT, db_index=False)
    exercise = models.ForeignKey(Exercise, models.PROTECT)
    version = models.ForeignKey(Version, models.PROTECT)
    variant_number = models.PositiveIntegerField()
    variant = models.TextField()  # The drawn values themselves, as JSON.
    is_practice = models.BooleanField(default=False)
    started_at = models.DateTimeField(default=timezone.now)
    revealed_at = models.DateTimeField(null=True)  # When the worked solution was opened.
    draft = models.JSONField(null=True)
    latest = models.ForeignKey("Submission", models.PROTECT, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["student", "exercise"])]

    def __str__(self) -> str:
        return f"attempt {self.pk}"

    def get_absolute_url(self) -> str:
        if self.is_practice:
            return reverse("practice", args=[self.exercise.course.slug, self.pk])
        return self.exercise.get_absolute_url()

    def version_digest(self) -> str:
        """Without loading the version, which holds its datasets."""
        return Version.objects.values_list("digest", flat=True).get(pk=self.version_id)


class Submission(models.Model):
    """What was sent never changes. `status`, `score` and `grade` follow its current grade."""

    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="submissions")
    student = models.ForeignKey(User, models.PROTECT, db_index=False)
    exercise = models.ForeignKey(Exercise, models.PROTECT)
    response = models.JSONField()
    # The student's, so that a regrade reads 1,234 the same way.
    decimal_mark = models.CharField(max_length=1)
    received_at = models.DateTimeField(default=timezone.now)
    private = models.BooleanField()  # As was promised when it was sent, whatever the exercise later becomes.
    counts = models.BooleanField()  # Not once the worked solution has been seen.
    status = models.CharField(max_length=10, db_index=True)
    score = models.FloatField(null=True)
    grade = models.ForeignKey("Grade", models.PROTECT, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["student", "exercise"])]

    def __str__(self) -> str:
        return f"submission {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("submission", args=[self.pk])


class Grade(models.Model):
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="grades")
    version = models.ForeignKey(Version, models.PROTECT)
    content = models.TextField()  # The verdict as JSON, with the draw and the libraries' versions.
    marker = models.ForeignKey(User, models.PROTECT, null=True)
    graded_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"grade {self.pk}"

    @cached_property
    def verdict(self) -> Verdict:
        return Verdict.model_validate_json(self.content)
