"""One QTI item as a question."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from exercises import markdown
from exercises.banks import questions
from exercises.banks.bank import NO_QUESTION, Question, Settings, Skip
from exercises.banks.qti_rules import Rule, rules_of, spans_of
from exercises.banks.questions import MOST_ROWS, Answer, Span, number_in
from exercises.banks.texts import Texts
from exercises.banks.trees import inside
from grading.text import quoted

GENERAL, IF_RIGHT, IF_WRONG = "general_fb", "correct_fb", "general_incorrect_fb"
UNNAMED = re.compile(r"(?:Unnamed )?Question(?: \d+)?", re.IGNORECASE)
MOST_PARTS = 20_000
MOST_RULES = 1_000


class Item:
    def __init__(self, element: Element, texts: Texts, shuffle: bool) -> None:
        if sum(1 for _ in element.iter()) > MOST_PARTS:
            raise Skip(f"It has more than {MOST_PARTS:,} tags.")
        self.element, self.texts = element, texts
        self.shuffle = shuffle or element.find(".//render_choice[@shuffle='Yes']") is not None
        self.metadata = self.metadata_of(element)
        self.responses = [
            part
            for part in element.iterfind("presentation//*")
            if re.fullmatch("response_(?!label|na).*", part.tag)
        ]
        self.rules = rules_of(element)
        if len(self.rules) > MOST_RULES:
            raise Skip(f"It has more than {MOST_RULES:,} conditions.")
        self.best = max((rule.score for rule in self.rules), default=0)
        self.feedback = {part.get("ident", ""): part for part in element.iter("itemfeedback")}
        self.markers: dict[str, str] = {}  # What takes the place of each [name] in the stem.

    @staticmethod
    def metadata_of(element: Element) -> dict[str, str]:
        fields = (*element.iterfind("itemmetadata/*/qtimetadatafield"), *element.iterfind("qtimetadata/*"))
        return {
            field.findtext("fieldlabel", "").strip(): field.findtext("fieldentry", "").strip()
            for field in fields
        }

    def shown(self, holder: Element | None, change: Callable[[str], str] = str) -> str:
        """The material in it, apart from that of the responses inside it."""
        pieces = []
        for part in holder if holder is not None else ():
            if part.tag in ("mattext", "matemtext"):
                is_html = "html" in part.get("texttype", "") or len(part)
                pieces.append((self.texts.html if is_html else self.texts.plain)(change(inside(part))))
            elif part.tag == "matimage":
                pieces.append(self.texts.image(part.get("uri", ""), part.get("label", "")))
            elif not part.tag.startswith(("response_", "render_")):
                pieces.append(self.shown(part, change))
        return "\n\n".join(filter(None, pieces))

    def stem(self) -> str:
        def marked(source: str) -> str:
            return re.sub(r"\[([^\[\]]+)\]", lambda name: self.markers.get(name[1], name[0]), source)

        return self.shown(self.element.find("presentation"), marked)

    def why(self, rules: list[Rule]) -> str:
        idents = dict.fromkeys(ident for rule in rules for ident in rule.feedback)
        own = (ident for ident in idents if ident not in (GENERAL, IF_RIGHT, IF_WRONG))
        return "\n\n".join(filter(None, (self.shown(self.feedback.get(ident)) for ident in own)))

    def rules_for(self, value: str, response: Element) -> list[Rule]:
        ident = response.get("ident") if len(self.responses) > 1 else None
        return [rule for rule in self.rules if value in rule.values(ident)]

    def options(self, response: Element) -> list[Answer]:
        """A credit is a share of the best score that any one condition awards."""
        options = []
        for label in response.iter("response_label"):
            rules = self.rules_for(label.get("ident", ""), response)
            score = next((rule.score for rule in rules if rule.score), 0)
            own = [rule for rule in rules if len(rule.wanted) == 1]
            options.append(Answer(self.shown(label), score / (self.best or 1), self.why(own)))
        return options

    def kind(self) -> str:
        if "question_type" in self.metadata:
            return self.metadata["question_type"].removesuffix("_question")
        # Files from other systems say it only by their shape.
        if len(self.responses) != 1:
            return "with several responses" if self.responses else "text_only"
        [response] = self.responses
        if response.tag == "response_lid" and response.find(".//render_hotspot") is None:
            kinds = {"Multiple": "multiple_answers", "Ordered": "ordering"}
            return kinds.get(response.get("rcardinality", ""), "multiple_choice")
        if response.tag == "response_str":
            is_number = response.find("render_fib[@fibtype='Decimal']") is not None
            has_key = any(rule.score > 0 and rule.wanted for rule in self.rules)
            return "numerical" if is_number else "short_answer" if has_key else "essay"
        return "numerical" if response.tag == "response_num" else "hot_spot"

    def question(self) -> Question:
        kind = self.kind()
        settings, name = self.settings(kind), self.element.get("title", "")
        prompt = self.stem()
        for number, variable in enumerate(self.variables(), 1):
            for spelling in (markdown.escaped(f"[{variable}]"), f"[{variable}]"):
                prompt = prompt.replace(spelling, f"{{{{ v{number} }}}}")
        if settings["kind"] != "written":
            for setting, ident in (("if_right", IF_RIGHT), ("if_wrong", IF_WRONG)):
                comments = (settings.get(setting), self.shown(self.feedback.get(ident)))
                settings[setting] = "\n\n".join(filter(None, comments)) or None
        points = number_in(self.metadata.get("points_possible") or self.metadata.get("cc_weighting") or "1")
        solution = self.shown(self.feedback.get(GENERAL))
        return Question(
            prompt, settings, "" if UNNAMED.fullmatch(name) else name, float(points), solution=solution
        )

    def settings(self, kind: str) -> Settings:
        texts, keys = self.texts, [rule for rule in self.rules if rule.score > 0]
        options = (
            self.options(self.responses[0]) if self.responses and kind.startswith(("mul", "true")) else []
        )
        match kind:
            case "multiple_choice" | "true_false":
                return questions.choice(options, texts, shuffle=self.shuffle and kind != "true_false")
            case "multiple_answers":
                return self.multiple_answers(options, keys)
            case "short_answer" if self.responses:
                answers = [
                    Answer(text, rule.score / self.best, self.why(self.rules_for(text, self.responses[0])))
                    for rule in keys
                    for text in rule.values()
                ]
                match_case = any(test.get("case") == "Yes" for rule in keys for test in rule.wanted)
                return questions.short_answer(answers, texts, match_case=match_case)
            case "numerical":
                spans = [
                    Span(ends, rule.score / self.best, self.why([rule]))
                    for rule in keys
                    for ends in spans_of(rule.condition)
                ]
                return questions.numerical(spans, texts)
            case "calculated":
                return self.calculated()
            case "fill_in_multiple_blanks" | "multiple_dropdowns":
                return self.blanks(kind)
            case "matching":
                return self.matching()
            case "categorization":
                return self.categories()
            case "ordering" if len(keys) == 1:
                steps = {
                    label.get("ident"): self.shown(label) for label in self.element.iter("response_label")
                }
                return questions.ordering([steps.get(ident, "") for ident in keys[0].values()], texts)
            case "essay" | "file_upload":
                return questions.essay(texts, wants_file=kind == "file_upload")
            case "text_only":
                raise Skip(NO_QUESTION)
        raise Skip(f"Fitmark has no question of the type {quoted(kind, 40)}.")

    def multiple_answers(self, options: list[Answer], keys: list[Rule]) -> Settings:
        if len(keys) > 1:
            if any(len(rule.wanted) != 1 for rule in keys):
                raise Skip("It gives marks to several combinations of options, which Fitmark cannot keep.")
            total = sum(option.credit for option in options if option.credit > 0) or 1
            options = [option._replace(credit=option.credit / total) for option in options]
            return questions.choice(options, self.texts, multiple=True, shuffle=self.shuffle)
        if self.metadata.get("scoring_algorithm") == "AllOrNothing":
            self.texts.note(questions.SHARED_MARKS)
        return questions.all_that_apply(options, self.texts, shuffle=self.shuffle)

    def blanks(self, kind: str) -> Settings:
        source = "".join(map(inside, self.element.iterfind("presentation/material/mattext")))
        named = {}
        for response in self.responses:
            names = (
                response.get("ident", "").removeprefix("response_"),
                response.findtext("material/mattext", ""),
            )
            name = next((name for name in names if f"[{name}]" in source), "")
            if not name or name in named:
                raise Skip(f"Its text has no place for the blank {quoted(names[0], 40)}.")
            named[name] = response
        in_order = sorted(named, key=lambda name: source.index(f"[{name}]"))
        self.markers = {name: questions.blank_marker(number) for number, name in enumerate(in_order, 1)}
        return questions.blanks([(self.blank(named[name], kind), 1) for name in in_order])

    def blank(self, response: Element, kind: str) -> Settings:
        labels, options = list(response.iter("response_label")), self.options(response)
        if kind == "multiple_dropdowns" or any(
            label.get("answer_type", "openEntry") != "openEntry" for label in labels
        ):
            options = [option._replace(credit=option.credit > 0) for option in options]
            return questions.choice(options, self.texts, shuffle=True)
        ways = {label.get("scoring_algorithm", "") for label in labels}
        if "TextRegex" in ways:
            raise Skip("One of its blanks is marked by a regular expression, which Fitmark does not run.")
        if "TextCloseEnough" in ways:
            self.texts.note("A blank allowed misspellings. Here the spelling must be exact.")
        # Every answer that is listed is right, though only the first is given a score.
        answers = [
            Answer(label.findtext(".//mattext", ""), 1, option.why)
            for label, option in zip(labels, options, strict=True)
        ]
        if wildcards := "TextContainsAnswer" in ways:
            answers = [
                answer._replace(text="*" + answer.text.replace("*", "\\*") + "*") for answer in answers
            ]
        return questions.short_answer(answers, self.texts, wildcards=wildcards)

    def matching(self) -> Settings:
        pairs, spare = [], set[str]()
        for response in self.responses:
            item, options = self.shown(response), self.options(response)
            rights = [questions.words_in(option.text) for option in options if option.credit > 0]
            if item and len(rights) != 1:
                raise Skip("One of its items does not have exactly one right answer.")
            if not item:
                self.texts.note("Items with no text were left out.")
            ident = response.get("ident")
            misses = [
                rule for rule in self.rules if any(test.get("respident") == ident for test in rule.unwanted)
            ]
            pairs.append((item, "".join(rights[:1]), self.why(misses)))
            spare.update(option.text for option in options)
        return questions.matching(pairs, self.texts, [questions.words_in(text) for text in spare])

    def categories(self) -> Settings:
        homes: dict[str, str] = {}
        for response in self.responses:
            for option in self.options(response):
                if option.credit > 0 or option.text not in homes:
                    homes[option.text] = (
                        questions.words_in(self.shown(response)) if option.credit > 0 else "None of these"
                    )
        self.texts.note("Each item earns an equal share of the marks here.")
        names = [questions.words_in(self.shown(response)) for response in self.responses]
        return questions.matching([(item, homes[item], "") for item in sorted(homes)], self.texts, names)

    def variables(self) -> list[str]:
        return list(dict.fromkeys(var.get("name", "") for var in self.element.iterfind(".//var_set/var")))

    def calculated(self) -> Settings:
        """From the values and answers that Canvas worked out. The formula is never looked at."""
        rows, names = [], {name: f"v{number}" for number, name in enumerate(self.variables(), 1)}
        for row in self.element.findall(".//var_set")[:MOST_ROWS]:
            values = {names[var.get("name", "")]: (var.text or "").strip() for var in row.iterfind("var")}
            rows.append({"values": values, "answer": float(number_in(row.findtext("answer", "")))})
        if not rows:
            raise Skip("It has no worked-out answers. Generate them in Canvas, and export it again.")
        margin = self.element.find(".//answer_tolerance")
        text = inside(margin).strip() or "0"
        is_share = text.endswith("%") or (margin is not None and margin.get("margin_type") == "percent")
        tolerance = f"{abs(number_in(text.removesuffix('%'))):f}" + "%" * is_share
        return {"kind": "number", "tolerance": tolerance, "rows": rows, "variants": len(rows)}
