"""The Django project and its Celery app, one sub-package an area."""
