import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = get_wsgi_application()

# Loaded now so that the first request is not slow, and frozen so that the garbage collector never goes over it again.
get_resolver().url_patterns  # noqa: B018
gc.freeze()

from config.operations import watchdog  # noqa: E402 (they need Django to be set up)
from config.runtime import reloading  # noqa: E402

reloading.start()
watchdog.start()
