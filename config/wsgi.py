import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = get_wsgi_application()

# Loaded and frozen before gunicorn forks, so that its workers share the memory.
get_resolver().url_patterns  # noqa: B018
gc.freeze()
