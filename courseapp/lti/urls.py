from django.urls import path

from courseapp.lti import course_views, entering, launching, picking, platform_views, setting_up

in_course = [
    path("lms/", course_views.overview, name="lms"),
    path("lms/sync", course_views.sync),
    path("lms/retry", course_views.retry),
    path("lms/columns/<int:number>/forget", course_views.forget),
    path("lms/<int:number>/unlink", course_views.unlink),
]
on_site = [
    path("lti/keys", launching.key_set, name="lti-keys"),
    path("lti/login", launching.login, name="lti-login"),
    path("lti/start", launching.start, name="lti-start"),
    path("lti/launch", launching.launch, name="lti-launch"),
    path("lti/pick", launching.launch, name="lti-pick"),
    path("lti/pick/<slug:token>/", picking.picker, name="lti-picker"),
    path("lti/pick/<slug:token>/window", picking.window),
    path("lti/enter/<slug:token>/", entering.enter, name="lti-enter"),
    path("lti/link/<slug:token>/", setting_up.link, name="lti-link"),
    path("lti/choose/<slug:token>/", setting_up.choose, name="lti-choose"),
    path("platforms/", platform_views.platforms, name="platforms"),
    path("platforms/new", platform_views.platform),
    path("platforms/<int:number>/", platform_views.platform),
    path("platforms/rotate", platform_views.rotate),
]
