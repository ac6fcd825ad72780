"""Read a course's glossary: each `##` or `###` heading is a term, and the text under it is the meaning."""

import itertools

from exercises import markdown
from exercises.lesson_html import slug_of
from exercises.problems import Unsound


def read_glossary(text: str, file: str) -> dict[str, str]:
    markdown.check(text, file)
    lines = text.split("\n")
    headings = [
        (inline.content, opening.map)
        for opening, inline in itertools.pairwise(markdown.PARSER.parse(text))
        if opening.type == "heading_open" and opening.tag in ("h2", "h3") and opening.map
    ]
    ends = [span[0] for _, span in headings[1:]] + [len(lines)]
    glossary, slugs = {}, set()
    for (term, (above, below)), end in zip(headings, ends, strict=False):
        if slug_of(term) in slugs:
            raise Unsound(file, above + 1, f"The term {term!r} is explained twice.")
        slugs.add(slug_of(term))
        glossary[term] = "\n".join(lines[below:end]).strip()
    return glossary
