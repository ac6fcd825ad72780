"""The page on which an exercise, a lesson or one of the course's own pages is written."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from courseapp.accounts.guests import writer
from courseapp.authoring import drafts, file_views
from courseapp.authoring.access import on_item, page
from courseapp.authoring.boxes import form_of, text_from
from courseapp.authoring.catalogue import title_of, uses_of
from courseapp.authoring.diffs import diffs_of
from courseapp.authoring.inserting import offers_for
from courseapp.authoring.items import LESSONS, PAGES, Item, library_url
from courseapp.authoring.outlines import NoForm
from courseapp.authoring.publishing import start_publishing, with_needs
from courseapp.authoring.shelf import Shelf, as_text, blobs
from courseapp.refusals import Refused, from_script
from grading.text import printable


def typed_texts(request: HttpRequest, item: Item) -> dict[str, str]:
    sent = request.POST
    if not (item.is_text and "md" in sent):
        raise Refused("The form did not arrive whole. Send it again.", 400)
    texts = dict(zip(item.keys, (printable(sent.get(name, "")) for name in ("md", "py")), strict=False))
    if "is_form" in sent:
        try:
            texts[item.keys[0]] = text_from(item, texts[item.keys[0]], sent)
        except NoForm:
            raise Refused("The form did not arrive whole. Send it again.", 400) from None
    return texts


def fields_of(item: Item, texts: dict[str, str], view: str) -> dict[str, Any]:
    """The context of authoring/fields.html."""
    md, *python = texts.values()
    try:
        form = form_of(item, md)
    except NoForm:
        form = None
    context = {"md": md, "py": "".join(python), "has_form": form is not None, "asked_for": view}
    return context | {"form": None if view == "text" else form}


def standing_of(shelf: Shelf, item: Item) -> dict[str, Any]:
    """If the draft is behind what is published, how the two came to differ."""
    keys = [key for key in item.keys if shelf.is_behind(key)]
    if not keys:
        return {}
    bases, now = ({key: shelf.drafts[key].base for key in keys}, {k: shelf.published_digest(k) for k in keys})
    contents, mine = blobs([*bases.values(), *now.values()]), shelf.texts(item)
    was, published = (
        {key: as_text(contents.get(digest)) for key, digest in one.items()} for one in (bases, now)
    )
    return {
        "since": diffs_of(was, published),
        "would": diffs_of(published, {key: mine[key] for key in keys}),
        "theirs": published,
        "published_mark": drafts.published_mark(shelf, item),
    }


def editor(
    request: HttpRequest, shelf: Shelf, item: Item, texts: dict[str, str], **more: Any
) -> HttpResponse:
    context = fields_of(item, texts, request.GET.get("as", "")) | standing_of(shelf, item)
    if item.section == LESSONS:
        context |= offers_for(shelf, item)
    context |= {"title": title_of(shelf, item), "uses": uses_of(shelf, [item])[item]}
    return page(request, "editor", shelf, item, **context | more)


@on_item
def item_page(request: HttpRequest, shelf: Shelf, item: Item) -> HttpResponse:
    if not item.is_text:
        return file_views.file_page(request, shelf, item)
    if shelf.has(item) or item.section == PAGES:
        return editor(request, shelf, item, shelf.texts(item))
    return redirect(f"{item.url(shelf.course)}versions/")


@require_POST
@on_item
def fields(request: HttpRequest, shelf: Shelf, item: Item) -> HttpResponse:
    """What was typed, as a form or as the file's text. Nothing is saved."""
    texts = typed_texts(request, item)
    return page(request, "fields", shelf, item, **fields_of(item, texts, request.POST.get("view", "")))


@require_POST
@on_item
def save(request: HttpRequest, shelf: Shelf, item: Item) -> HttpResponse:
    author, sent, texts = writer(request), request.POST, typed_texts(request, item)
    is_saved = drafts.save(shelf.course, author, item, texts, sent.get("seen", ""), sent.get("over", ""))
    if is_saved and "ahead_of" in sent:
        drafts.keep_ahead(shelf.course, item, sent["ahead_of"])
    shelf = Shelf(shelf.course)
    context, stored = standing_of(shelf, item), shelf.texts(item)
    # The page may take the new mark only if it holds the text that the mark stands for.
    if drafts.as_files(stored) != drafts.as_files(texts):
        context = {"clash": diffs_of(stored, texts), "theirs": stored, "over": shelf.mark(item)}
        context["seen"] = sent.get("seen", "")
    elif "publishes" in sent and not context and (keys := with_needs(shelf, [item])):
        url = start_publishing(shelf, author, keys).get_absolute_url()
        if not from_script(request):
            return redirect(url)
        return HttpResponseClientRedirect(url, headers={"Fitmark-Saved": "yes"})
    if not from_script(request):
        return editor(request, shelf, item, texts, **context)
    response = page(request, "saved", shelf, item, is_reply=True, **context)
    response["Fitmark-Saved"] = "no" if "clash" in context else "yes"
    return response


@require_POST
@on_item
def discard(request: HttpRequest, shelf: Shelf, item: Item) -> HttpResponse:
    writer(request)
    with drafts.locked(shelf.course) as shelf:
        drafts.require_seen(shelf, item, request.POST.get("seen", ""))
        drafts.discard(shelf, shelf.drafted(item))
    kept = " Its text is kept among the versions." if item.is_text else ""
    messages.info(request, f"The draft is discarded.{kept}")
    if shelf.is_published(item):
        return redirect(item.url(shelf.course))
    return redirect(f"{item.url(shelf.course)}versions/" if item.is_text else library_url(shelf.course))


@on_item
def delete(request: HttpRequest, shelf: Shelf, item: Item) -> HttpResponse:
    drafts.require_writable(shelf)
    if item.section == PAGES or not shelf.is_published(item):
        raise Http404
    if request.method != "POST":
        return page(
            request, "delete", shelf, item, title=title_of(shelf, item), uses=uses_of(shelf, [item])[item]
        )
    author = writer(request)
    drafts.replace(shelf.course, author, item, dict.fromkeys(item.keys), request.POST.get("seen", ""))
    shelf = Shelf(shelf.course)
    return redirect(start_publishing(shelf, author, shelf.drafted(item)))
