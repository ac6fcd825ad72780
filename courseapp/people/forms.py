from typing import Any

from django import forms

from courseapp.accounts.forms import EmailField
from courseapp.forms import Amount, Line, Reason
from courseapp.lms.layout import FIELDS
from courseapp.people.models import Role

MOST_LATE_DAYS = 365
EXAMPLE = "Name, Email, Student ID, Section\nStudent One, one@example.edu, 00123, A"


class IdentityForm(forms.Form):
    name = Line(max_length=200)
    first_name = Line(max_length=200, required=False)
    last_name = Line(max_length=200, required=False)
    email = EmailField(
        max_length=254,
        required=False,
        help_text="For the roster and exports. It is not what they sign in with.",
    )
    login = Line(max_length=254, required=False, help_text="Their username in your LMS.")
    student_id = Line(max_length=254, required=False)
    lms_id = Line(label="LMS id", max_length=254, required=False, help_text="Canvas's own number for them.")

    def clean(self) -> None:
        if not self.errors and not any(
            map(self.cleaned_data.get, ("email", "login", "student_id", "lms_id"))
        ):
            raise forms.ValidationError("Give an email, a login or a student id.")


class NewStudentForm(IdentityForm):
    first_name = last_name = lms_id = None  # type: ignore[assignment]
    section = Line(max_length=200, required=False)


class PlaceForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)
    section = Line(max_length=200, required=False)
    time_multiplier = Amount(
        min_value=1,
        max_value=10,
        help_text="For every timed assessment, even one under way: 1.5 turns 60 minutes into 90.",
    )
    extra_late_days = forms.IntegerField(
        min_value=0, max_value=MOST_LATE_DAYS, help_text="On top of the course's own budget."
    )
    reason = Reason(
        required=False, help_text="Needed unless only the section changes. All staff can read it."
    )


class LinkForm(forms.Form):
    role = forms.ChoiceField(label="It makes a", choices=Role.choices)
    section = Line(max_length=200, required=False, help_text="Leave it empty if you have no sections.")


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Class list", required=False, max_length=255, help_text="CSV, text or a workbook, up to 10 MB."
    )
    pasted = forms.CharField(
        label="Or paste or type it",
        required=False,
        strip=False,
        help_text="Each student needs an email, a login or a student id.",
        widget=forms.Textarea({"rows": 4, "placeholder": EXAMPLE, "spellcheck": "false"}),
    )

    def clean(self) -> None:
        values = self.cleaned_data
        if not self.errors and bool(values["file"]) == bool(values["pasted"].strip()):
            raise forms.ValidationError("Give either a file or a pasted list.")

    def name_and_content(self) -> tuple[str, bytes]:
        file = self.cleaned_data["file"]
        return (file.name, file.read()) if file else ("A pasted list", self.cleaned_data["pasted"].encode())


class ColumnsForm(forms.Form):
    """It shows how the file was read, so that the instructor can say otherwise."""

    def __init__(self, headers: list[str], **options: Any) -> None:
        super().__init__(**options)
        choices = [("", "Not in the file"), *((str(at), header[:40]) for at, header in enumerate(headers))]
        for name, label in FIELDS.items():
            self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)
        self.fields["domain"] = Line(
            label="Mail domain",
            required=False,
            help_text="With example.edu, the login ab1 gets ab1@example.edu.",
        )
