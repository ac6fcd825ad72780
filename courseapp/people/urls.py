from django.urls import path

from courseapp.accounts import administration
from courseapp.accounts import views as accounts
from courseapp.catalogue import views as catalogue
from courseapp.people import link_views, list_views, pairing_views, person_views, previewing, roster_views

in_course = [
    path("view-as-student", previewing.view_as_student, name="view-as-student"),
    path("settings/", catalogue.course_settings, name="course-settings"),
    path("settings/delete", catalogue.delete),
    path("people/", list_views.people, name="people"),
    path("people/add", person_views.add),
    path("people/roster/upload", roster_views.upload, name="roster-upload"),
    path("people/roster/<int:number>/", roster_views.preview, name="roster-preview"),
    path("people/links/", link_views.links, name="links"),
    path("people/links/<int:number>/revoke", link_views.revoke),
    path("people/links/download", link_views.download),
    path("people/links/mail", link_views.mail),
    path("people/matches/", pairing_views.matches),
    path("people/<int:number>/", person_views.person, name="person"),
    path("people/<int:number>/edit", person_views.edit),
    path("people/<int:number>/identify", person_views.identify),
    path("people/<int:number>/drop", person_views.drop, {"is_dropped": True}),
    path("people/<int:number>/restore", person_views.drop, {"is_dropped": False}),
    path("people/<int:number>/separate", person_views.separate),
    path("people/<int:number>/password", person_views.password_link),
    path("people/<int:number>/match", pairing_views.match_by_hand),
    path("people/<int:number>/mail", link_views.mail),
    path("people/<int:number>/replace-link", link_views.replace),
]
on_site = [
    path("start-a-course/", catalogue.start, name="start-course"),
    path("join/<slug:token>/", link_views.join, name="join"),
    path("invitation/<slug:token>/", link_views.invitation, name="invitation"),
    path("password/lost/", accounts.lost_password, name="lost-password"),
    path("password/reset/<int:number>/<slug:token>/", accounts.reset_password, name="reset-password"),
    path("identities/<int:number>/unlink", accounts.unlink, name="unlink-identity"),
    path("accounts/", administration.accounts, name="accounts"),
    path("accounts/invite", administration.invite),
    path("accounts/invitations/<int:number>/withdraw", administration.withdraw),
    path("accounts/<int:number>/", administration.account),
    path("accounts/<int:number>/password", administration.password_link),
]
