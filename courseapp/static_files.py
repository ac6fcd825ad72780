"""Django's storage of static files, which remembers their addresses, since every page names a dozen."""

from functools import cache

from django.contrib.staticfiles.storage import StaticFilesStorage


class Storage(StaticFilesStorage):
    url = cache(StaticFilesStorage.url)
