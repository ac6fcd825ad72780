import re
from pathlib import Path

from exercises.markdown import PARSER, words_of

ROOT = Path(__file__).parent.parent


def anchors_in(page):
    tokens = PARSER.parse(page.read_text())
    headings = (words_of([tokens[n + 1]]) for n, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_in(page):
    tokens = (token for block in PARSER.parse(page.read_text()) for token in block.children or [])
    addresses = (token.attrs.get("href") or token.attrs.get("src") for token in tokens)
    return [address for address in addresses if address and ":" not in address]


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_in(target))


def test_every_link_between_the_docs_leads_somewhere():
    links = [
        (page, link) for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")] for link in links_in(page)
    ]
    assert links
    assert [f"{page.name}: {link}" for page, link in links if not resolves(page, link)] == []
