"""Arrays in, frozen dataclasses out: no Django, no Celery, no global random state."""
