"""Moodle XML."""

import re
from functools import partial
from html import unescape
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from exercises.banks import calculated, questions
from exercises.banks.bank import NO_QUESTION, Bank, Question, Settings, Skip
from exercises.banks.cloze import ANY_BLANK, read_cloze
from exercises.banks.questions import Answer, Span, number_in
from exercises.banks.texts import Texts, decoded
from exercises.banks.trees import text_in
from grading.text import quoted, shortened

COMMENTS = {
    "if_right": "correctfeedback",
    "if_partly": "partiallycorrectfeedback",
    "if_wrong": "incorrectfeedback",
}
STOCK_COMMENT = re.compile(r"Your answer is (?:partially |in)?correct\.")


def read_moodle(root: Element) -> Bank:
    bank, category = Bank(), []
    for element in root.iter("question"):
        if element.get("type") == "category":
            category = questions.concept_in(text_in(element.find("category")))
            continue
        name = unescape(text_in(element.find("name")))
        # Moodle names a cloze question after its text, answers and all.
        name = "" if ANY_BLANK.search(name) else name
        where = f"question {len(bank.entries) + 1}" + f" ({shortened(name, 60)})" * bool(name)
        bank.add(where, partial(read_question, element, name, category))
    return bank


def read_question(element: Element, name: str, category: list[str], texts: Texts) -> Question:
    reader = Reader(element, texts)
    question = reader.question()
    question.name, question.concepts = name, category + [text_in(tag) for tag in element.iterfind("tags/tag")]
    question.hints = [reader.shown(hint) for hint in element.iterfind("hint")]
    question.solution = reader.shown(element.find("generalfeedback"))
    if old_image := text_in(element.find("image_base64")):
        texts.find_file = lambda address: decoded(old_image)
        question.prompt += "\n\n" + texts.image(text_in(element.find("image")), "")
    for setting, tag in COMMENTS.items():
        comment = reader.shown(element.find(tag))
        if comment and not STOCK_COMMENT.fullmatch(comment) and question.settings["kind"] != "written":
            question.settings[setting] = comment
    if reader.dataset:
        question.settings |= reader.dataset.rows(question.settings)
    return question


class Reader:
    def __init__(self, element: Element, texts: Texts) -> None:
        self.element, self.texts = element, texts
        self.stem = element.find("questiontext")
        self.format = self.stem.get("format", "") if self.stem is not None else ""
        self.dataset = calculated.Dataset(element, texts) if element.get("type") in calculated.TYPES else None

    def shown(self, holder: Element | None, source: str | None = None) -> str:
        """The holder's text, or else a piece of it. Each holder has files of its own."""
        if holder is None:
            return ""

        def find_file(address: str) -> bytes | None:
            name = unquote(address.partition("?")[0]).removeprefix("@@PLUGINFILE@@").lstrip("/")
            for file in (*holder.iterfind("file"), *self.element.iter("file")):
                if name in (file.get("name"), (file.get("path", "") + file.get("name", "")).lstrip("/")):
                    return decoded(file.text or "")
            return None

        self.texts.find_file = find_file
        source, format = text_in(holder) if source is None else source, holder.get("format", self.format)
        if not self.dataset:
            return self.texts.in_format(source, format)
        marked = self.dataset.marked(source, holder if holder.tag == "answer" else None)
        return self.dataset.with_placeholders(self.texts.in_format(marked, format))

    def is_set(self, tag: str, *, default: bool = False) -> bool:
        value = text_in(self.element.find(tag)).lower()
        return value in ("1", "true") if value else default

    def answers(self) -> list[tuple[Element, Answer]]:
        """Each answer's own text is left as it is in the source."""
        found = []
        for answer in self.element.iterfind("answer"):
            credit = questions.share_in(answer.get("fraction") or "0")
            found.append((answer, Answer(text_in(answer), credit, self.shown(answer.find("feedback")))))
        return found

    def question(self) -> Question:
        kind, source = self.element.get("type", ""), text_in(self.stem)
        if kind in ("cloze", "multianswer"):
            return read_cloze(source, partial(self.shown, self.stem), self.texts)
        if kind in ("gapselect", "ddwtos"):
            source, settings = self.missing_words(source)
        else:
            settings = self.settings(kind)
        points = number_in(text_in(self.element.find("defaultgrade")) or "1")
        return Question(self.shown(self.stem, source), settings, points=float(points))

    def settings(self, kind: str) -> Settings:
        texts = self.texts
        match kind:
            case "multichoice" | "calculatedmulti":
                options = [answer._replace(text=self.shown(holder)) for holder, answer in self.answers()]
                multiple = not self.is_set("single", default=True)
                return questions.choice(
                    options, texts, multiple=multiple, shuffle=self.is_set("shuffleanswers")
                )
            case "oumultiresponse" | "multichoiceset":
                texts.note(questions.SHARED_MARKS)
                options = [answer._replace(text=self.shown(holder)) for holder, answer in self.answers()]
                return questions.all_that_apply(options, texts, shuffle=self.is_set("shuffleanswers"))
            case "truefalse":
                return self.true_or_false()
            case "shortanswer":
                answers = [answer for _, answer in self.answers()]
                return questions.short_answer(
                    answers, texts, wildcards=True, match_case=self.is_set("usecase")
                )
            case "numerical":
                return self.numerical() | {"unit": self.unit()}
            case "calculated" | "calculatedsimple" if self.dataset:
                return self.dataset.numerical(self.answers()) | {"unit": self.unit()}
            case "matching" | "match":
                return self.matching()
            case "ordering":
                # An answer's fraction is its place.
                steps = sorted(self.answers(), key=lambda found: found[1].credit)
                return questions.ordering([self.shown(holder) for holder, _ in steps], texts)
            case "essay":
                wants_file = text_in(self.element.find("attachmentsrequired")) not in ("", "0")
                return questions.essay(
                    texts, rubric=self.shown(self.element.find("graderinfo")), wants_file=wants_file
                )
            case "description":
                raise Skip(NO_QUESTION)
        raise Skip(f"Fitmark has no question of the type {quoted(kind, 40)}.")

    def true_or_false(self) -> Settings:
        answers = [answer for _, answer in self.answers()]
        names = [answer.text.capitalize() for answer in answers]
        if not set(names) <= {"True", "False"}:
            self.texts.note(
                "Its answers are not “true” and “false”. As in Moodle, the first was taken for true."
            )
            names = ["True", "False"]
        given = dict(zip(names, answers, strict=False))
        options = [given.get(name, Answer("", 0))._replace(text=name) for name in ("True", "False")]
        return questions.choice(options, self.texts, shuffle=False)

    def matching(self) -> Settings:
        pairs = [
            (self.shown(pair), questions.words_in(self.texts.typed(text_in(pair.find("answer")))), "")
            for pair in self.element.iterfind("subquestion")
        ]
        return questions.matching(pairs, self.texts)

    def numerical(self) -> Settings:
        spans = []
        for holder, (text, credit, why) in self.answers():
            tolerance = number_in(text_in(holder.find("tolerance")) or "0")
            spans.append(
                Span({} if text == "*" else questions.around(number_in(text), tolerance), credit, why)
            )
        return questions.numerical(spans, self.texts)

    def unit(self) -> str | None:
        units = [
            (text_in(unit.find("unit_name")), number_in(text_in(unit.find("multiplier")) or "1"))
            for unit in self.element.iterfind("units/unit")
        ]
        unit = next((name for name, multiplier in units if multiplier == 1), None)
        if len(units) > bool(unit) or (
            units and text_in(self.element.find("unitgradingtype")) not in ("", "0")
        ):
            self.texts.note("Only its main unit was kept. That is shown beside the field, and is not marked.")
        return unit

    def missing_words(self, source: str) -> tuple[str, Settings]:
        """[[2]] is a blank whose key is the second word. Its options are the words of the same group."""
        words = [
            (self.texts.typed(text_in(word)), text_in(word.find("group")))
            for word in self.element
            if word.tag in ("selectoption", "dragbox")
        ]
        each: list[tuple[Settings, float]] = []

        def marker(found: re.Match[str]) -> str:
            if not 0 < int(found[1]) <= len(words):
                raise Skip(f"The blank {found[0]} has no word.")
            key, group = words[int(found[1]) - 1]
            options = [Answer(text, text == key) for text, other in words if other == group]
            if len(options) == 1:
                self.texts.note("A blank had only one word to choose. Here it offers all the words.")
                options = [Answer(text, text == key) for text, _ in words]
            each.append((questions.choice(options, self.texts, shuffle=self.is_set("shuffleanswers")), 1))
            return questions.blank_marker(len(each))

        return re.sub(r"\[\[(\d{1,4})\]\]", marker, self.texts.within_limits(source)), questions.blanks(each)
