import io
import json
import logging

import structlog
from django.conf import settings as django_settings


def test_logs_hold_no_secret_text_or_whole_number():
    config = dict(django_settings.LOGGING["formatters"]["structured"])
    handler = logging.StreamHandler(out := io.StringIO())
    handler.setFormatter(config.pop("()")(**config))
    logging.getLogger().addHandler(handler)
    try:
        raise ValueError("what the customer " + "wrote")
    except ValueError:
        structlog.get_logger().exception("failed", url=f"/x?To=%2B5491155550101&k={django_settings.TWILIO_AUTH_TOKEN}")
    finally:
        logging.getLogger().removeHandler(handler)
    line = json.loads(out.getvalue())
    assert (line["url"], line["exception"]) == ("/x?To=…0101&k=[secret]", "builtins.ValueError")
    assert "wrote" not in out.getvalue()
