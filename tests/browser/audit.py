"""Checks a page as it stands for accessibility, and for fit on a phone."""

from axe_playwright_python.base import AXE_SCRIPT

EVERY_RULE = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
# The dark scheme changes nothing but colours.
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
PHONE = {"width": 360, "height": 740}
# Only what failed leaves the page: the rest is long, and slow to hand over.
FAILURES = """async (rules) => {
  const preload = {assets: ["media"]};  // None of these rules reads axe's own copy of the stylesheets.
  const found = await axe.run({runOnly: rules, resultTypes: ["violations"], selectors: false, preload});
  return found.violations.map(({id, nodes}) => ({id, nodes: nodes.map(({html}) => ({html}))}));
}"""
EXCESS_WIDTH = """document.fonts.ready.then(
  () => document.documentElement.scrollWidth - document.documentElement.clientWidth
)"""


def violations(page, rules=EVERY_RULE):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    found = page.evaluate(FAILURES, rules)
    return [
        f"{rule['id']}: {node['html'][:200]}"
        for rule in found
        for node in rule["nodes"]
        # Screen readers read MathML, but axe takes a header that holds nothing else for an empty one.
        if not (rule["id"] == "empty-table-header" and "<math" in node["html"])
    ]


def flaws_on_a_phone(page):
    page.wait_for_load_state()
    page.set_viewport_size(PHONE)
    page.evaluate("document.fonts.ready")
    flaws = []
    for scheme, rules in ("dark", COLOUR_RULES), ("light", EVERY_RULE):
        page.emulate_media(color_scheme=scheme)
        flaws += [f"{scheme}: {violation}" for violation in violations(page, rules)]
    return flaws + overflow(page)


def overflow(page):
    excess = page.evaluate(EXCESS_WIDTH)
    return [f"scrolls sideways by {excess} px"] if excess else []
