from playwright.sync_api import expect

from exercises import scaffolds
from tests.browser.audit import flaws_on_a_phone
from tests.browser.conftest import PATIENCE_MS
from tests.exercises.folders import write_course
from tests.hosts import FITMARK, serving


def test_a_preview_follows_each_save_and_leaves_the_real_site_alone(browser, tmp_path):
    files = scaffolds.new_course("Rents") | scaffolds.new_exercise("number", "loose")
    root = write_course(tmp_path / "course", files | {"course.md": "No settings."})
    (temporary := tmp_path / "temporary").mkdir()
    real = {"DATABASE_URL": f"sqlite:///{tmp_path}/real.sqlite3", "TMPDIR": str(temporary)}

    def save(path, old, new):
        (root / path).write_text(files[path].decode().replace(old, new))

    with (
        serving(tmp_path, fitmark=[*FITMARK, "preview", str(root)], services=real) as site,
        browser.new_context(base_url=site.url) as device,
    ):
        device.set_default_timeout(PATIENCE_MS)
        page = device.new_page()
        page.goto("/")
        bar = page.get_by_role("complementary", name="Preview")
        expect(bar).to_contain_text("course.md:1")
        save("course.md", "", "")
        page.get_by_role("link", name="Loose").wait_for()
        assert flaws_on_a_phone(page) == []
        page.get_by_role("link", name="Loose").click()
        page.get_by_label("Your answer").fill("5")
        page.get_by_label("Your answer").press("Enter")
        expect(page.get_by_text("That is the sum")).to_be_visible()

        save("exercises/loose.md", "answer: 2.5", "anwser: 2.5")
        expect(bar).to_contain_text("exercises/loose.md:4")
        save("exercises/loose.md", "two rows", "a pair of rows")
        expect(page.get_by_text("a pair of rows")).to_be_visible()
        expect(bar).to_contain_text("No problems")

        files |= scaffolds.new_exercise("code", "fit")
        save("exercises/fit.py", "", "")
        save("exercises/fit.md", "y.mean() - w", "y.mean() + w")
        expect(bar).to_contain_text("The code under Solution does not pass")
    assert site.process.returncode == 0
    assert [*tmp_path.glob("home"), *tmp_path.glob("real*"), *temporary.glob("fitmark-preview*")] == []
