from django.db import models

from courseapp.accounts.models import User
from courseapp.courses.models import Exercise


class Score(models.Model):
    """A summary of one student's submissions to one exercise. It can always be rebuilt from them."""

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
