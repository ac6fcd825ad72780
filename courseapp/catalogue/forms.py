from datetime import date
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils.text import slugify

from courseapp.accounts.models import User
from courseapp.catalogue.copying import first_day_of
from courseapp.catalogue.starting import BLANK, BUILT_IN
from courseapp.courses.models import Course, site_zone
from courseapp.forms import Line, Reason
from courseapp.people.forms import MOST_LATE_DAYS
from courseapp.people.models import Role
from exercises import folder

TAKEN = "Another course has this address. Add the year or the term."
COPY = (
    "A copy has the published lessons and exercises, the assessments (unpublished) and the gradebook's "
    "layout, and no people or work."
)
RESERVED = (folder.BUILT_IN.name, "demo")  # Fitmark's own commands publish to these.


@cache
def zones() -> list[tuple[str, str]]:
    """By place. Names such as EST and Etc/GMT+5 ignore daylight saving, or have the sign reversed."""
    places = {name for name in available_timezones() if "/" in name and not name.startswith("Etc/")}
    return [(name, name.replace("_", " ")) for name in sorted(places | {"UTC", site_zone()})]


class StartForm(forms.Form):
    source = forms.ChoiceField(label="Start from", widget=forms.RadioSelect, initial=BUILT_IN)
    title = Line(max_length=200)
    slug = Line(
        label="Address",
        required=False,
        help_text="Such as `ml-autumn`, for /courses/ml-autumn/. It cannot be changed. Left empty, it is "
        "made from the title.",
    )
    time_zone = forms.ChoiceField(
        choices=zones, initial=site_zone, help_text="Deadlines are set in this zone."
    )
    first_day = forms.DateField(
        label="New first day",
        required=False,
        widget=forms.DateInput({"type": "date"}),
        help_text="For a copy. Its first date moves to this day, and all the others by as many days, at the "
        "same hours. Keep the weekday, and every deadline keeps its own.",
    )

    def __init__(self, user: User, data: Any, wanted: str) -> None:
        super().__init__(data)
        taught = user.enrolments.filter(role=Role.INSTRUCTOR, dropped_at=None).values("course")
        courses = Course.objects.filter(pk__in=taught).exclude(digest="").defer("content").order_by("-id")
        choices = {BUILT_IN: "The built-in course, to edit as you like", BLANK: "Nothing: a blank course"}
        self.dated = set()
        # With no work set in it, a copy of the built-in course would be the first choice over again.
        copied = [one for one in courses if one.slug != folder.BUILT_IN.name or one.columns.exists()]
        for course in copied:
            label = f"A copy of {course.title} ({course.slug})"
            if day := first_day_of(course):
                label += f", whose first day is {day:%a} {day.day} {day:%b %Y}"
                self.dated.add(str(course.pk))
            choices[str(course.pk)] = label
        source = self.fields["source"]
        assert isinstance(source, forms.ChoiceField)
        source.choices = list(choices.items())
        if wanted in choices:
            self.initial["source"] = wanted
        if copied:
            # A copy keeps its hours, so the site's own zone would silently move every deadline.
            like = next((one for one in copied if str(one.pk) == wanted), copied[0])
            self.initial["time_zone"] = like.time_zone
            source.help_text = COPY
        elif not self.is_bound and site_zone() == "UTC":
            self.fields["time_zone"].widget.attrs["data-guess"] = True
        if not self.dated:
            self.fields["first_day"].widget = forms.HiddenInput()

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"].lower() or slugify(self.cleaned_data.get("title", ""))[:60]
        if not folder.NAME.fullmatch(slug):
            raise forms.ValidationError("Use up to 60 letters from a to z, digits and hyphens.")
        if slug in RESERVED or Course.objects.filter(slug=slug).exists():
            raise forms.ValidationError(TAKEN)
        return slug

    def clean_first_day(self) -> date | None:
        day: date | None = self.cleaned_data["first_day"]
        if day is None and self.cleaned_data.get("source") in self.dated:
            raise forms.ValidationError("That course has dates, so say when the copy begins.")
        if day and not 2000 <= day.year < 2100:
            raise forms.ValidationError("Check the year.")
        return day


class SettingsForm(forms.Form):
    time_zone = forms.ChoiceField(
        choices=zones,
        help_text="Deadlines that are set stay at the same moment, and are shown in the new zone: 12:00 in "
        "London becomes 13:00 in Paris. To keep an hour, edit its assessment afterwards.",
    )
    late_days = forms.IntegerField(
        min_value=0,
        max_value=MOST_LATE_DAYS,
        help_text="Each student's budget for the whole course. A late day lifts one day's penalty. Marks "
        "are worked out again, so a smaller budget can lower them.",
    )
    reason = Reason()

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data, initial=vars(course))
        if not course.enrolments.filter(role=Role.STUDENT, sittings__isnull=False).exists():
            del self.fields["reason"]  # No mark can move yet.


class DeleteForm(forms.Form):
    """Two courses may share a title, so it is the address that is typed."""

    address = Line(widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "off"}))

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data)
        self.slug = course.slug
        self.fields["address"].help_text = f"To show that you mean this course, type `{course.slug}`."

    def clean_address(self) -> None:
        if self.cleaned_data["address"].lower() != self.slug:
            raise forms.ValidationError("That is not this course's address.")
