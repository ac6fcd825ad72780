from courseapp.catalogue.starting import retitled


def test_a_copied_course_keeps_the_comments_in_its_settings():
    files = {"course.md": b"---\n# Change it each term.\ntitle: Old\nguests: true  # Open day\n---\nHello.\n"}
    text = retitled(files, "New")["course.md"].decode()
    assert text.startswith("---\n# Change it each term.\ntitle: New\nguests: false  # Open day\n---\n")
    assert text.endswith("Hello.\n")


def test_a_blank_course_gets_its_title():
    assert b"title: New" in retitled({}, "New")["course.md"]
