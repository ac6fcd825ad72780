from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, URLResolver, include, path

from courseapp.accounts import own
from courseapp.accounts import views as accounts
from courseapp.api import notebooks, tokens
from courseapp.assessments import urls as assessments
from courseapp.attempts import history, results
from courseapp.attempts import views as attempts
from courseapp.audit import views as audit
from courseapp.authoring import urls as authoring
from courseapp.courses import lesson_views, questions
from courseapp.courses import views as courses
from courseapp.gradebook import urls as gradebook
from courseapp.insight import urls as insight
from courseapp.lti import urls as lti
from courseapp.marking import urls as marking
from courseapp.operations import urls as operations
from courseapp.people import urls as people
from courseapp.practice import views as practice
from courseapp.queue import task_views
from courseapp.queue.health import healthz
from courseapp.regrading import urls as regrading
from courseapp.sso import urls as sso

lesson = [
    path("", lesson_views.lesson_page, name="lesson"),
    path("finish", lesson_views.finish),
    path("figures/<int:number>", lesson_views.lesson_frame),
    path("run", lesson_views.run_working),
    path("ask", questions.ask),
]
exercise = [
    path("", attempts.exercise_page, name="exercise"),
    path("submit", attempts.submit),
    path("run", attempts.run),
    path("draft", attempts.save_draft),
    path("vary", attempts.vary),
    path("solution", attempts.solution),
    path("echo", attempts.echo),
    path("figure", attempts.knobs_frame),
    path("upload", attempts.upload),
    path("notebook", notebooks.download),
    path("history/", history.history, name="history"),
]
course: list[URLPattern | URLResolver] = [
    path("", courses.course_page, name="course"),
    path("join", own.join, name="join-course"),
    path("glossary/", courses.glossary, name="glossary"),
    path("lessons/<slug:slug>/", include(lesson)),
    path("exercises/<slug:slug>/", include(exercise)),
    path("progress/", practice.progress, name="progress"),
    path("practise", practice.practise, name="practise"),
    path("practice/<int:number>/", practice.practice, name="practice"),
    path("inbox/questions/<int:number>", questions.answer, name="answer-question"),
    path("changes/", audit.changes, name="changes"),
    path("tasks/<int:number>/", task_views.task_page, name="task"),
    path("tasks/<int:number>/retry", task_views.try_again),
    *people.in_course,
    *assessments.in_course,
    *gradebook.in_course,
    *marking.in_course,
    *regrading.in_course,
    *insight.in_course,
    *authoring.in_course,
    *lti.in_course,
]
urlpatterns = [
    path("", courses.home, name="home"),
    path("healthz", healthz),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("register/", accounts.register, name="register"),
    path("account/", own.account, name="own-account"),
    path("password/", own.change_password, name="password"),
    path("tokens/", tokens.tokens_page, name="tokens"),
    path("tokens/<int:number>/revoke", tokens.revoke, name="revoke-token"),
    path("welcome/<slug:token>/", accounts.one_time_link, name="one-time-link"),
    path("courses/<slug:course>/", include(course)),
    path("submissions/<int:number>/reopen", history.reopen, name="reopen"),
    path("submissions/<int:number>/result", results.poll_submission, name="submission-result"),
    path("runs/<int:number>/result", results.poll_run),
    *people.on_site,
    *sso.on_site,
    *lti.on_site,
    *marking.on_site,
    *operations.on_site,
]
