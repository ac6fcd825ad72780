"""The small forms of the builder, and those for one student's terms."""

from decimal import Decimal
from typing import Any

from django import forms

from courseapp.assessments.models import Assessment, Slot
from courseapp.assessments.staff.building import MOST_QUESTIONS
from courseapp.assessments.staff.settings import MOST_ATTEMPTS, MOST_MINUTES
from courseapp.forms import Amount, Moment, Reason

LEAST_POINTS = Decimal("0.01")
AS_FOR_ALL = "If empty, as for the class."


class PointsForm(forms.Form):
    reason = Reason(
        required=False,
        help_text="Students have started, so changing points or removing a question needs one.",
    )

    def __init__(self, data: Any, slots: list[Slot]) -> None:
        super().__init__(data)
        self.slots = slots
        for slot in slots:
            # Only what was typed counts as a change, so an old page cannot undo a colleague's.
            self.fields[f"points-{slot.pk}"] = Amount(
                required=False,
                min_value=LEAST_POINTS,
                initial=f"{slot.points.normalize():f}",
                show_hidden_initial=True,
            )

    def field_of(self, slot: Slot) -> forms.BoundField:
        return self[f"points-{slot.pk}"]

    def typed(self) -> dict[int, Decimal]:
        names = {slot.pk: self.field_of(slot).name for slot in self.slots}
        return {
            pk: self.cleaned_data[name]
            for pk, name in names.items()
            if name in self.changed_data and self.cleaned_data[name]
        }


class AddForm(forms.Form):
    points = Amount(
        required=False,
        min_value=LEAST_POINTS,
        label="Points for each",
        help_text="If empty, the exercise's own.",
    )
    pick = forms.IntegerField(
        required=False,
        initial=1,
        min_value=1,
        max_value=MOST_QUESTIONS,
        label="From a pool, pick",
        help_text="How many each student is dealt.",
    )
    reason = Reason(required=False)


class PoolForm(forms.Form):
    pick = forms.IntegerField(
        min_value=1, max_value=MOST_QUESTIONS, help_text="How many each student is dealt."
    )


class ReopenForm(forms.Form):
    minutes = forms.IntegerField(min_value=1, max_value=MOST_MINUTES, initial=15, label="Minutes, from now")
    with_attempt = forms.BooleanField(
        required=False,
        label="Give one more attempt at each question",
        help_text="Without it, an answer that used the last attempt cannot be changed. "
        "A draft that was collected when time ran out used none.",
    )
    reason = Reason()


class ExtensionForm(forms.Form):
    section = forms.ChoiceField()
    opens_at = Moment(required=False, label="Opens", help_text=AS_FOR_ALL)
    due_at = Moment(required=False, label="Due", help_text=AS_FOR_ALL)
    closes_at = Moment(
        required=False,
        label="Take late work until",
        help_text="If empty, as for the class, or until the new due time if that is later.",
    )
    extra_minutes = forms.IntegerField(
        required=False,
        min_value=0,
        max_value=MOST_MINUTES,
        help_text="On top of any time multiplier. The due time moves by as much.",
    )
    extra_attempts = forms.IntegerField(
        required=False, min_value=0, max_value=MOST_ATTEMPTS, help_text="At each question that has a limit."
    )
    replaces = forms.BooleanField(
        required=False,
        label="Replace the extensions that these students have",
        help_text="Otherwise each keeps whichever is more generous. "
        "Tick it and leave the rest empty to take them all away.",
    )
    reason = Reason()

    def __init__(
        self, data: Any, assessment: Assessment, sections: list[str] | None = None, **options: Any
    ) -> None:
        """Without `sections`, it is for one student."""
        super().__init__(data, **options)
        if sections is None:
            del self.fields["section"], self.fields["replaces"]
        else:
            self.fields["section"] = forms.ChoiceField(
                choices=[("", "Choose…"), *((name, name) for name in sections)]
            )
        if not assessment.minutes:
            del self.fields["extra_minutes"]
