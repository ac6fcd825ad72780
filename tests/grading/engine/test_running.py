"""Run sees only the examples, so it names a mistake as likely, and only when no other fits."""

from tests.grading.engine.authoring import on_arrays

LARGEST = on_arrays("""
    @reference
    def largest(x): return x.max()

    @mistake("first", "That is the first.", credit=0.5)
    def first(x): return x[0]

    @mistake("smallest", "That is the smallest.")
    def smallest(x): return x.min()

    @mistake("mean", "That is the mean.", credit=0.5)
    def mean(x): return x.mean()
""")


def test_the_one_mistake_that_fits_the_example_is_named_and_earns_nothing(grade):
    verdict = grade(LARGEST, "def largest(x): return x.mean()", None)
    assert (verdict.reason, verdict.score) == ("The likeliest cause: That is the mean.", 0)


def test_mistakes_that_the_example_cannot_tell_apart_wait_for_submit(grade):
    source = "def largest(x): return x.min()"
    assert grade(LARGEST, source, None).diagnosis is None
    assert grade(LARGEST, source).reason == "That is the smallest."
