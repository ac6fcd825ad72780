"""The forms for a category and for a column."""

from typing import Any

from django import forms

from courseapp.courses.models import Course
from courseapp.forms import Amount, Line, Reason
from courseapp.gradebook.models import Category, Column
from courseapp.gradebook.points import in_figures
from courseapp.gradebook.reading import columns_of


class CategoryForm(forms.Form):
    name = Line(max_length=100, help_text="Such as Homework or Exams.")
    weight = Amount(max_value=100, label="Weight, as a percentage of the total")
    drop_lowest = forms.IntegerField(
        label="Marks to drop",
        help_text="Each student loses those that hurt them most, and always keeps at least one.",
        min_value=0,
        max_value=999,
        required=False,
    )
    columns = forms.TypedMultipleChoiceField(coerce=int, required=False, widget=forms.CheckboxSelectMultiple)
    reason = Reason()

    def __init__(self, data: Any, course: Course, category: Category) -> None:
        columns = list(columns_of(course).select_related("category"))
        own = [column.pk for column in columns if category.pk and column.category_id == category.pk]
        initial = {name: getattr(category, name) for name in ("name", "weight", "drop_lowest")}
        super().__init__(data, initial=initial | {"columns": own})
        self.others = course.categories.exclude(pk=category.pk)
        field = self.fields["columns"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [
            (c.pk, f"{c.title} (now in {c.category})" if c.category and c.pk not in own else c.title)
            for c in columns
        ]
        if not columns:
            del self.fields["columns"]
        if not category.pk:
            del self.fields["reason"]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name.casefold() in {other.name.casefold() for other in self.others}:
            raise forms.ValidationError("The course has a category of that name already.")
        return name


class ColumnForm(forms.Form):
    title = Line(max_length=200)
    possible = Amount(label="Points possible", help_text="Out of 0, every mark in it is a bonus.")
    reason = Reason()

    def __init__(self, data: Any, course: Course, column: Column) -> None:
        initial = {"title": column.title, "possible": in_figures(column.possible) if column.pk else None}
        super().__init__(data, initial=initial | {"category": column.category_id})
        self.fields["category"] = forms.ModelChoiceField(
            course.categories.all(), required=False, empty_label="No category"
        )
        self.order_fields(["title", "possible", "category"])
        if not column.pk:
            del self.fields["reason"]
        if not column.is_paper:  # These follow its assessment.
            del self.fields["title"], self.fields["possible"]
