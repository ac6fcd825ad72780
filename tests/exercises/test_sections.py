"""However an author heads a solution, students never see it in the prompt."""

import pytest

from exercises.problems import Unsound
from exercises.sections import Sections, sections_of


@pytest.mark.parametrize(
    "heading",
    [
        *("## Solution", "# SOLUTION", "### Solutions ###", "## Solution:", "## **Solution**", "##Solution"),
        *("## Answer", "## Answer key", "## The model answer", "## Worked solution", "## 3. Solution"),
        *(
            "## ✅ Solution",
            "Solution\n--------",
            "**Solution**",
            "**Answer:**",
            "__Solution__",
            "*Solution*",
        ),
    ],
)
def test_a_plain_heading_starts_the_solution_however_it_is_spelt(heading):
    assert sections_of(f"Why?\n\n{heading}\nBecause.", "a.md") == Sections("Why?", [], [], ["Because."])


@pytest.mark.parametrize("above", ["Why?\n", "Why?\n\n", "Why?\n\n## Hint\n\n"])
@pytest.mark.parametrize(
    "line",
    [
        *("Solution:", "Solution", "Answer: 5", "ANSWER = 5", "The answer: 5", "Explanation: add them"),
        *("**Answer:** 5", "**Solution.** Add them.", "> **Solution**", "- Answer: 5", "> ## Solution"),
        *("## Solution to part 1", "## Answer: 5", "## Answer and reasons", "## Explanation"),
        *("<details><summary>Solution</summary>", "<!-- Answer: 5 -->", "    ## Solution"),
    ],
)
def test_a_line_that_might_start_a_solution_is_refused_by_its_number(above, line):
    with pytest.raises(Unsound, match="students would see it") as refusal:
        sections_of(f"{above}{line}\nBecause.", "a.md")
    assert refusal.value.problem.line == above.count("\n") + 1


def test_a_fence_left_open_cannot_swallow_the_solution():
    with pytest.raises(Unsound, match=r"a\.md:5: This heading is inside code"):
        sections_of("Why?\n## Starter\n```python\npass\n## Solution\n```python\nx = 1\n```", "a.md")


@pytest.mark.parametrize(
    "prompt",
    [
        "Answer in pounds.",
        "Find the\nsolution.",
        "Give the\n**answer**.",
        "Solutions differ. Why?",
        "## Your answer\n\nBe brief.",
        "| Answer | Why |\n|---|---|\n| 1 | 2 |",
        "```python\n# Answer: put it here\nanswer = 0\n```",
    ],
)
def test_a_prompt_may_speak_of_answers(prompt):
    assert sections_of(prompt, "a.md") == Sections(prompt, [], [], [])


def test_hints_keep_their_order_wherever_they_stand():
    body = "Why?\n## Hint 1\nOne.\n## Starter code\n    pass\n## Solution\nAnswer: 5\n\n**Hint 2**\nTwo."
    assert sections_of(body, "a.md") == Sections("Why?", ["    pass"], ["One.", "Two."], ["Answer: 5"])
