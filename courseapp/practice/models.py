from django.db import models

from courseapp.accounts.models import User
from courseapp.courses.models import Exercise


class Review(models.Model):
    """How well one student remembers one exercise, as an FSRS card."""

    student = models.ForeignKey(User, models.CASCADE, db_index=False)
    exercise = models.ForeignKey(Exercise, models.CASCADE)
    card = models.JSONField()
    due_at = models.DateTimeField()
    first_try = models.FloatField()  # The score of the first answer on the latest variant.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["student", "exercise"], name="one_review_each")]

    def __str__(self) -> str:
        return f"{self.student} on {self.exercise}"
