"""Find the item that an address names. A name is looked up, and never used as a path as it comes."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from courseapp.accounts.guests import owner_mark
from courseapp.authoring.items import EXERCISES, LESSONS, NOUNS, PAGES, Item, library_url
from courseapp.authoring.shelf import Shelf
from courseapp.courses.access import for_instructors
from courseapp.courses.models import Course
from courseapp.forms import small_number
from exercises.folder import NAME


def item_in(shelf: Shelf, section: str, name: str) -> Item:
    """An exercise or a lesson that has gone can still be restored, or saved from a page that was open."""
    item = Item(section, name)
    if section == PAGES:
        is_known = name in ("course", "glossary")
    elif section in (EXERCISES, LESSONS):
        is_known = bool(NAME.fullmatch(name))
    else:
        is_known = section in NOUNS and item in shelf.items(section)
    if not is_known:
        raise Http404
    return item


def on_item(view: Callable[[HttpRequest, Shelf, Item], HttpResponse]) -> Callable[..., HttpResponse]:
    @for_instructors
    @wraps(view)
    def found(request: HttpRequest, course: Course, section: str, name: str) -> HttpResponse:
        shelf = Shelf(course)
        return view(request, shelf, item_in(shelf, section, name))

    return found


def context_of(request: HttpRequest, shelf: Shelf, item: Item | None = None) -> dict[str, Any]:
    course = shelf.course
    context = {
        "course": course,
        "tab": "library",
        "library": library_url(course),
        "owner": owner_mark(request),
    }
    context |= {"is_read_only": shelf.is_read_only}
    if item is None:
        return context
    about = {"item": item, "url": item.url(course), "state": shelf.state(item), "seen": shelf.mark(item)}
    about["students_url"] = item.students_url(course) if shelf.is_published(item) else ""
    return context | about | {"draft": shelf.last_draft(item), "notes": notes_for(request, course)}


def notes_for(request: HttpRequest, course: Course) -> list[str]:
    """What the task that led to this page had to say."""
    if "after" not in request.GET:
        return []
    results = course.tasks.filter(pk=small_number(request.GET["after"])).values_list("result", flat=True)
    return [note for result in results if isinstance(result, dict) for note in result.get("notes", [])]


def page(
    request: HttpRequest, template: str, shelf: Shelf, item: Item | None = None, /, **more: Any
) -> HttpResponse:
    return render(request, f"authoring/{template}.html", context_of(request, shelf, item) | more)
