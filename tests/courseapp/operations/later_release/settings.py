"""A make-believe release that has one migration more than this one."""

from courseapp.settings import *  # noqa: F403

MIGRATION_MODULES = {"people": "tests.courseapp.operations.later_release.migrations"}
