from django.db import models
from django.utils import timezone

from courseapp.accounts.models import User
from courseapp.assessments.models import Assessment
from courseapp.audit.models import Change
from courseapp.courses.models import Course, Exercise
from courseapp.people.models import Enrolment


class Score(models.Model):
    """A summary of one student's answers to one exercise, in lessons and practice. It can be rebuilt."""

    student = models.ForeignKey(User, models.CASCADE, db_index=False)
    exercise = models.ForeignKey(Exercise, models.CASCADE)
    best = models.FloatField()  # What the student sees.
    reported = models.FloatField(null=True)  # What staff see: private answers are left out.
    used = models.PositiveIntegerField()  # Attempts, with those still being graded.
    graded = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["student", "exercise"], name="one_score_each")]

    def __str__(self) -> str:
        return f"{self.student} on {self.exercise}"


class Category(models.Model):
    course = models.ForeignKey(Course, models.PROTECT, related_name="categories")
    name = models.CharField(max_length=100)
    weight = models.DecimalField(max_digits=6, decimal_places=2)
    drop_lowest = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Column(models.Model):
    """An assessment's, or one for work that is marked on paper. Amounts are in `gradebook.points` units."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="columns")
    assessment = models.OneToOneField(Assessment, models.CASCADE, null=True)
    category = models.ForeignKey(Category, models.SET_NULL, null=True, related_name="columns")
    title = models.CharField(max_length=200)
    possible = models.BigIntegerField()
    is_shown = models.BooleanField(default=False)  # To students. An assessment has its own rule.

    def __str__(self) -> str:
        return self.title

    @property
    def is_paper(self) -> bool:
        return self.assessment_id is None

    @property
    def is_unpublished(self) -> bool:
        return self.assessment is not None and not self.assessment.is_published


# A cell in which staff have put something.
FROM_STAFF = models.Q(given__isnull=False) | models.Q(is_excused=True) | ~models.Q(comment="")
# A cell that has a row, but neither a mark nor an excuse. A site has few.
UNMARKED = models.Q(earned=None, given=None, is_excused=False)


class Mark(models.Model):
    """One cell of the gradebook."""

    column = models.ForeignKey(Column, models.CASCADE, related_name="marks", db_index=False)
    enrolment = models.ForeignKey(Enrolment, models.PROTECT, related_name="marks")
    # From the submissions, and so they can be rebuilt.
    earned = models.BigIntegerField(null=True)  # After any late penalty. None until something is graded.
    pending = models.PositiveIntegerField(default=0)  # Submissions that are not graded yet.
    days_late = models.PositiveIntegerField(default=0)
    # From staff.
    given = models.BigIntegerField(null=True)  # A mark for paper, or one that overrides `earned`.
    is_excused = models.BooleanField(default=False)
    comment = models.TextField(default="")
    changes = models.ManyToManyField(Change, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["column", "enrolment"], name="one_mark_each")]
        indexes = [
            models.Index(fields=["column"], condition=models.Q(pending__gt=0), name="pending_marks"),
            models.Index(fields=["column"], condition=UNMARKED, name="unmarked_cells"),
        ]

    def __str__(self) -> str:
        return f"{self.enrolment} in {self.column}"

    @property
    def points(self) -> int | None:
        return self.earned if self.given is None else self.given


class HeldFile(models.Model):
    """An uploaded roster or table of marks, kept between its preview and its use."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="+")
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=255, default="")
    content = models.BinaryField()
    sent_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"file {self.pk}"
