"""All that is timed. `reading` is a table of addresses, and the others do things that take several steps."""

from benchmarks.features import commands, reading, studying, teaching
from benchmarks.measuring import STUDENT, Feature

# In the order in which they run. Those that change a site most come last.
AREAS = [
    *("Lessons", "Exercises", "Practice", "Sitting an assessment", "A student's marks and account"),
    *("Insight", "Gradebook", "Assessments", "Marking and regrading", "People", "Authoring", "Operating"),
]
FEATURES: list[Feature] = sorted(
    reading.FEATURES + studying.FEATURES + teaching.FEATURES + commands.FEATURES,
    key=lambda feature: AREAS.index(feature.area),
)
# For the courses that hold only marks.
GRADEBOOK = [
    feature._replace(area="Gradebook", target=target, is_tenfold=True)
    for some, target in ((reading.OWN_MARKS, STUDENT), (reading.GRADEBOOK_PAGES, 3), (teaching.EXPORTS, 20))
    for feature in some
]
