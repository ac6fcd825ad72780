"""The form for an assessment's settings."""

from datetime import datetime
from decimal import Decimal
from hashlib import sha256
from typing import Any

from django import forms
from django.db import transaction
from django.utils import timezone

from courseapp.accounts.models import User
from courseapp.assessments.models import Assessment, Keeps, Kind, When
from courseapp.assessments.staff.editing import Edit
from courseapp.assessments.staff.extending import clear_overtaken_dates
from courseapp.assessments.terms import terms_under
from courseapp.forms import Amount, Line, Moment, Prose, Reason
from courseapp.gradebook.models import Category, Column
from courseapp.people.models import Enrolment
from courseapp.templatetags.text import moment

MOST_MINUTES = 7 * 24 * 60
MOST_ATTEMPTS = 1000
WHENS = ("marks_when", "reasons_when", "solutions_when")
GROUPS = {
    "What it is": ("title", "kind", "category", "instructions"),
    "When": ("opens_at", "due_at", "minutes", "access_code"),
    "Late work": ("closes_at", "late_percent", "takes_late_days"),
    "Answering": ("attempts", "keeps", "shows_hints"),
    "What students see": WHENS,
}


def when(label: str, help_text: str) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(label=label, help_text=help_text, choices=When.choices, coerce=int)


OVERTAKEN = "These have been changed since you opened them: see Changes. Save again to use yours."


class SettingsForm(forms.Form):
    title = Line(max_length=200)
    kind = forms.ChoiceField(
        choices=Kind.choices, help_text="Only a label. The settings below are the rules."
    )
    category = forms.ModelChoiceField(
        Category.objects.none(), required=False, label="Gradebook category", empty_label="None"
    )
    instructions = Prose(required=False, help_text="In Markdown. Students see them once it opens.")
    opens_at = Moment(required=False, label="Opens", help_text="If empty, as soon as it is published.")
    due_at = Moment(required=False, label="Due", help_text="It closes then, unless it takes late work.")
    minutes = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_MINUTES,
        label="Time limit, in minutes",
        help_text="From each student's start, and never past the close. If empty, none.",
    )
    access_code = Line(required=False, max_length=60, help_text="If given, students need it to start.")
    closes_at = Moment(required=False, label="Take late work until", help_text="If empty, none is taken.")
    late_percent = Amount(
        required=False, max_value=100, label="Penalty, in per cent", help_text="For each day or part of one."
    )
    takes_late_days = forms.BooleanField(required=False, label="Students' late days cancel the penalty")
    attempts = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_ATTEMPTS,
        label="Attempts at each question",
        help_text="If empty, only an exercise's own limit.",
    )
    keeps = forms.ChoiceField(choices=Keeps.choices, label="What counts")
    shows_hints = forms.BooleanField(required=False, label="Show hints")
    marks_when = when("Marks", "Whether each answer is right.")
    reasons_when = when("Reasons", "Why an answer is right or wrong.")
    solutions_when = when("Solutions", "Never while the student can still gain from one.")
    reason = Reason(label="Reason for the change")

    def __init__(self, data: Any, assessment: Assessment) -> None:
        self.assessment = assessment
        self.names = [name for group in GROUPS.values() for name in group]
        initial = {name: getattr(assessment, name) for name in self.names if name != "category"}
        initial["late_percent"] = Decimal(f"{assessment.late_percent.normalize():f}")
        categories = assessment.course.categories.all()
        if assessment.pk:
            initial["category"] = assessment.column.category
        else:
            initial["category"] = categories.filter(name__istartswith=assessment.kind).first()
        super().__init__(data, initial=initial)
        self.seen = sha256(repr(initial).encode()).hexdigest()  # The page sends it back.
        category = self.fields["category"]
        assert isinstance(category, forms.ModelChoiceField)
        category.queryset = categories
        if not assessment.pk:  # A homework that was renamed an exam here would still show its marks at once.
            self.fields["kind"].widget = forms.HiddenInput()
        if not categories:
            category.widget = forms.HiddenInput()
        if not (assessment.pk and assessment.students_sittings.exists()):
            del self.fields["reason"]

    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(title, [self[name] for name in names]) for title, names in GROUPS.items()]

    def clean(self) -> None:
        if self.errors.keys() & {"opens_at", "due_at", "closes_at", "late_percent", *WHENS}:
            return
        values = self.cleaned_data
        opens, due, closes = values["opens_at"], values["due_at"], values["closes_at"]
        values["late_percent"] = values["late_percent"] or Decimal(0)
        if closes == due:
            closes = values["closes_at"] = None
        problems = []
        if self.data.get("seen", self.seen) != self.seen:
            problems.append(("title", OVERTAKEN))
        if opens and due and due <= opens:
            problems.append(("due_at", "It must be due after it opens."))
        if closes and not due:
            problems.append(("due_at", "Work can be late only if it has a due time."))
        elif not due and When.CLOSED in (values[name] for name in WHENS):
            problems.append(
                ("due_at", "Give a due time. Something is shown when this closes, and it never would.")
            )
        if closes and due and closes < due:
            problems.append(("closes_at", "This must be after the due time."))
        if values["late_percent"] and not closes:
            problems.append(("closes_at", "A penalty needs a time until which late work is taken."))
        if values["reasons_when"] < values["marks_when"]:
            problems.append(("reasons_when", "A reason gives the mark away, so it cannot come first."))
        if values["solutions_when"] < values["reasons_when"]:
            problems.append(("solutions_when", "A solution gives the reasons away, so it cannot come first."))
        for name, problem in problems:
            self.add_error(name, problem)

    def in_words(self, name: str, value: Any) -> str:
        if isinstance(value, datetime):
            return moment(value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(field := self.fields[name], forms.ChoiceField) and name != "category":
            value = dict(field.widget.choices)[value]
        return "none" if value in (None, "") else f"“{value}”"

    def store(self, edit: Edit, names: list[str]) -> None:
        before = terms_under(self.assessment, Enrolment(), None)
        for name in set(names) - {"category"}:
            setattr(self.assessment, name, self.cleaned_data[name])
        self.assessment.save()
        clear_overtaken_dates(edit, before)
        edit.apply()
        Column.objects.filter(assessment=self.assessment).update(category=self.cleaned_data["category"])

    @transaction.atomic
    def create(self, author: User) -> None:
        edit = Edit(self.assessment, author)
        self.store(edit, self.names)
        edit.record(f"made, as a draft {self.assessment.kind}.")

    def update(self, edit: Edit) -> None:
        before, after = self.initial, self.cleaned_data
        changed = [name for name in self.names if self.differs(before[name], after[name])]
        if not changed:
            return
        edit.require_reason()
        steps = (
            f"{self[n].label} from {self.in_words(n, before[n])} to {self.in_words(n, after[n])}"
            for n in changed
        )
        edit.record(f"{'; '.join(steps)}.")
        self.store(edit, changed)

    @staticmethod
    def differs(before: Any, after: Any) -> bool:
        """The form shows times to the minute."""
        if isinstance(before, datetime) and isinstance(after, datetime):
            return after not in (before, timezone.localtime(before).replace(second=0, microsecond=0))
        return bool(before != after)
