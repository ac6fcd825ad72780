"""Work that is not published yet. What is published is the course's files: see `courses.sources`."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

from courseapp.accounts.models import User
from courseapp.courses.models import Course
from courseapp.queue.models import Task


class Draft(models.Model):
    """One file as it will be once it is published. All the course's instructors share it."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="drafts", db_index=False)
    key = models.CharField(max_length=300)  # See `items.key_of`.
    content = models.BinaryField(null=True)  # None: the file is to be deleted.
    digest = models.CharField(max_length=64, blank=True)
    size = models.PositiveIntegerField()
    base = models.CharField(max_length=64, blank=True)  # The digest of what was published when it was begun.
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    saved_at = models.DateTimeField(default=timezone.now)
    # Read from the content, so that lists need not.
    title = models.CharField(max_length=200, blank=True)
    kind = models.CharField(max_length=20, blank=True)
    concepts = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "key"], name="one_draft_for_a_file")]

    def __str__(self) -> str:
        return self.key


class SetAside(models.Model):
    """Text that lost a clash, or a draft that was discarded or replaced. It can be restored."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="set_aside", db_index=False)
    item = models.CharField(max_length=300)
    texts = models.JSONField()  # By key. None for a file that was not there.
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["course", "item"])]

    def __str__(self) -> str:
        return self.item


class Preview(models.Model):
    """Some files, built as a student would meet them."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="previews")
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    item = models.CharField(max_length=300)
    digest = models.CharField(max_length=64)  # Of all that went into it.
    task = models.ForeignKey(Task, models.SET_NULL, null=True, related_name="+")
    content = models.TextField(default="")  # `previews.Built` as JSON, once there is one.
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"preview of {self.item}"


class Upload(models.Model):
    """A question bank, or a course as a zip file."""

    KEPT_FOR = timedelta(days=30)

    course = models.ForeignKey(Course, models.CASCADE, related_name="library_uploads")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=200)
    is_bank = models.BooleanField()
    content = models.BinaryField()  # Emptied once it has been used.
    report = models.JSONField(null=True)
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
