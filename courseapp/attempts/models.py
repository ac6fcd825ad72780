from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone

from courseapp.accounts.models import User
from courseapp.assessments.models import Sitting, Slot
from courseapp.courses.models import Exercise, Version
from grading.verdict import Status, Verdict

# A submission's status is one of these, or that of its current grade.
QUEUED = "queued"
AWAITING_PERSON = "awaiting"
REPLACED = "replaced"  # A written answer that was rewritten before anyone had marked it.
PENDING_STATUSES = (QUEUED, AWAITING_PERSON, Status.FAULT)
FREE_STATUSES = (Status.INVALID, Status.FAULT)  # These give the attempt back.
# Staff never see a private self-check, nor the work of a guest.
OPEN_TO_STAFF = models.Q(private=False, student__device=None)


class Attempt(models.Model):
    """One student's meeting with one variant. It may hold many submissions."""

    student = models.ForeignKey(User, models.PROTECT, db_index=False)
    exercise = models.ForeignKey(Exercise, models.PROTECT)
    version = models.ForeignKey(Version, models.PROTECT)
    digest = models.CharField(max_length=64)  # The version's, which saves loading it with its datasets.
    variant_number = models.PositiveIntegerField()
    variant = models.TextField()  # The drawn values themselves, as JSON.
    is_practice = models.BooleanField(default=False)
    sitting = models.ForeignKey(Sitting, models.PROTECT, null=True, related_name="attempts")
    slot = models.ForeignKey(Slot, models.PROTECT, null=True, related_name="attempts")
    started_at = models.DateTimeField(default=timezone.now)
    revealed_at = models.DateTimeField(null=True)  # When the worked solution was opened.
    draft = models.JSONField(null=True)
    drafted_at = models.DateTimeField(null=True)
    decimal_mark = models.CharField(max_length=1, default=".")  # For reading the draft.
    latest = models.ForeignKey("Submission", models.PROTECT, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["student", "exercise"])]

    def __str__(self) -> str:
        return f"attempt {self.pk}"

    def get_absolute_url(self) -> str:
        if self.sitting:
            return f"{self.sitting.assessment.get_absolute_url()}#exercise-{self.exercise.slug}"
        if self.is_practice:
            return reverse("practice", args=[self.exercise.course.slug, self.pk])
        return self.exercise.get_absolute_url()

    @property
    def unsent_draft(self) -> list[str] | None:
        """The draft, if it says something that the last submission does not."""
        draft: list[str] = self.draft or []
        is_sent = self.latest is not None and self.latest.response == draft
        return draft if any(map(str.strip, draft)) and not is_sent else None


class Submission(models.Model):
    """What was sent never changes. `status`, `score`, `diagnosis` and `grade` follow its current grade."""

    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="submissions")
    student = models.ForeignKey(User, models.PROTECT, db_index=False)
    exercise = models.ForeignKey(Exercise, models.PROTECT)
    sitting = models.ForeignKey(Sitting, models.PROTECT, null=True, related_name="submissions")
    response = models.JSONField()
    # The student's, so that a regrade reads 1,234 the same way.
    decimal_mark = models.CharField(max_length=1)
    received_at = models.DateTimeField(default=timezone.now)
    # Collected when time ran out, or first read in a regrade. It uses no attempt, and never lowers a mark.
    is_draft = models.BooleanField(default=False)
    private = models.BooleanField()  # As was promised when it was sent, whatever the exercise later becomes.
    counts = models.BooleanField()  # Not once the worked solution has been seen.
    status = models.CharField(max_length=10, db_index=True)
    score = models.FloatField(null=True)
    diagnosis = models.TextField(default="")  # A named mistake's id.
    grade = models.ForeignKey("Grade", models.PROTECT, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["student", "exercise"])]

    def __str__(self) -> str:
        return f"submission {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("submission", args=[self.pk])

    @property
    def is_open_to_staff(self) -> bool:
        return Submission.objects.filter(OPEN_TO_STAFF, pk=self.pk).exists()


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
