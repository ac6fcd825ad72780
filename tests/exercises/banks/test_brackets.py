"""A bank's square brackets stay brackets, whatever stands near them."""

from xml.etree.ElementTree import fromstring

import pytest

from exercises import markdown
from exercises.banks.qti_items import Item
from exercises.banks.texts import Texts

FORMULA = """<item><itemmetadata><qtimetadata><qtimetadatafield><fieldlabel>question_type</fieldlabel>
<fieldentry>calculated_question</fieldentry></qtimetadatafield></qtimetadata></itemmetadata>
<presentation><material><mattext texttype="text/html"><![CDATA[{}]]></mattext></material></presentation>
<var_sets><var_set><var name="w">2</var><var name="x">3</var><answer>6</answer></var_set></var_sets></item>"""


def texts():
    return Texts(lambda address: None)


@pytest.mark.parametrize("stem", ["<p>If w = [w] and x = [x], find wx.</p>", "<b>[w]</b>^2 times [x]"])
def test_a_formula_question_keeps_its_numbers(stem):
    prompt = Item(fromstring(FORMULA.format(stem)), texts(), False).question().prompt
    assert ("{{ v1 }}" in prompt, "{{ v2 }}" in prompt) == (True, True)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("keep = [x for x in xs\nif x == 1]", "keep = [x for x in xs if x == 1]"),
        ("df[df.<b>rent</b> == 0]", "df[df.rent == 0]"),
        ('<img src="line.png" alt="y = 2x">', "[Missing image: y = 2x]"),
    ],
)
def test_plain_brackets_never_become_maths(source, words):
    text = texts().typed(source)
    assert "<math" not in markdown.render(text)
    assert markdown.visible(text) == words
