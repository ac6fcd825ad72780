"""What a lesson's editor offers to write at the cursor."""

from itertools import count
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from courseapp.authoring.access import on_item
from courseapp.authoring.catalogue import readings, rows_of
from courseapp.authoring.items import DATA, EXERCISES, LESSONS, Item
from courseapp.authoring.shelf import Shelf
from courseapp.refusals import Refused
from exercises.datasets import read_dataset
from exercises.files import BadFile
from exercises.scaffolds.snippets import figure_of, working_of

MOST_OFFERED = 300  # Exercises. Any other can be placed by typing its id.


def offers_for(shelf: Shelf, lesson: Item) -> dict[str, Any]:
    """An exercise can stand in one lesson only. The newest come first."""
    others = (reading for key, reading in readings(shelf, LESSONS).items() if key not in lesson.keys)
    placed = {item for reading in others for item in reading.names}
    rows = [row for row in rows_of(shelf, EXERCISES) if shelf.has(row.item) and row.item not in placed]
    return {
        "offered": sorted(rows, key=lambda row: (-row.position, row.title))[:MOST_OFFERED],
        "datasets": sorted(item.name for item in shelf.items(DATA) if shelf.digest(item.keys[0])),
    }


@require_POST
@on_item
def snippet(request: HttpRequest, shelf: Shelf, item: Item) -> HttpResponse:
    """The request holds the lesson as it is being typed."""
    data = shelf.read(item.keys[:1]).get(item.keys[0]) if item.section == DATA else None
    if data is None:
        raise Http404
    if request.POST.get("insert") == "working":
        typed = request.POST.get("prompt", request.POST.get("md", ""))
        label = next(name for number in count(1) if f"working {(name := f'data{number}')}" not in typed)
        return JsonResponse({"markdown": working_of(item.name, label)})
    try:
        return JsonResponse({"markdown": figure_of(item.name, read_dataset(data))})
    except BadFile as problem:
        raise Refused(str(problem), 400) from problem
