"""Use the site that the environment names, and print what was seen. It runs in a process of its own."""

import gc
import json
import os
from urllib.parse import urljoin, urlsplit

import django
from django.test.utils import setup_test_environment
from django.urls import resolve

from grading.deep_stack import with_deep_stack


def pages_seen_by(person):
    """Follows every link from the home page, to one page of each kind."""
    from tests.courseapp.people import soup

    statuses, unread = {}, ["/"]
    while unread:
        path = unread.pop(0)
        if (route := resolve(path).route) not in statuses:
            page = person.get(path, follow=True)
            statuses[route] = page.status_code
            if page["Content-Type"].startswith("text/html"):
                links = (urljoin(page.request["PATH_INFO"], a["href"]) for a in soup(page).select("a[href]"))
                unread += [urlsplit(link).path for link in links if link.startswith("/")]
    return statuses


@with_deep_stack
def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "courseapp.settings"
    gc.set_threshold(50_000)
    django.setup()
    setup_test_environment()
    from courseapp.accounts.models import User
    from courseapp.assessments.scoring import rebuild_marks
    from courseapp.attempts.models import Grade
    from courseapp.courses.contents import exercise_with
    from courseapp.courses.models import Course, Version
    from courseapp.gradebook.models import Mark, Score
    from courseapp.gradebook.scores import rebuild_scores
    from tests.courseapp.people import Person, newest

    def marks():
        scores = Score.objects.values_list("student", "exercise", "best", "reported", "used", "graded")
        cells = Mark.objects.values_list("enrolment", "column", "earned", "pending", "days_late", "given")
        return sorted(scores) + sorted(cells)

    seen = {"stored_marks": marks(), "pages": {}}
    Score.objects.all().delete()
    for course in Course.objects.all():
        rebuild_scores(course)
        for place in course.enrolments.all():
            rebuild_marks(place)
    seen["derived_marks"] = marks()
    seen["read"] = len([exercise_with(each.digest) for each in Version.objects.all()])
    seen["read"] += len([grade.verdict for grade in Grade.objects.all()])
    for email in ("instructor@example.org", "student@example.org"):
        person = Person()
        person.force_login(User.objects.get(email=email))
        seen["pages"][email] = pages_seen_by(person)
    person.submit("twice-only", "1.234")
    seen["new_submission"] = [newest().pk, newest().status]
    print(json.dumps(seen))


if __name__ == "__main__":
    main()
