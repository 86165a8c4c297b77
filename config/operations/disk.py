"""Room on the disk that has DATA_DIR, and so the private Postgres, the media and by default the backups."""

import errno
import shutil
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from common.reading.files import MEGABYTE
from conversations.models import Incident
from conversations.monitoring import incidents
from conversations.workers.chores import chore

LOW_SHARE = 0.1
LOW_BYTES = 2048 * MEGABYTE  # on a large disk, where a tenth is plenty
FULL_BYTES = 32 * MEGABYTE  # Postgres stops when it cannot begin a 16 MB file of its log
KEPT_FREE = 256 * MEGABYTE


@chore("watch_the_disk", every=timedelta(minutes=1))
def watch() -> None:
    usage = shutil.disk_usage(settings.DATA_DIR)
    if usage.free < min(usage.total * LOW_SHARE, LOW_BYTES):
        incidents.failed(Incident.Kind.DISK, _("%(count)s MB left") % {"count": usage.free // MEGABYTE})
    else:
        incidents.worked(Incident.Kind.DISK)


def is_full() -> bool:
    return shutil.disk_usage(settings.DATA_DIR).free < FULL_BYTES


def require_room(folder: Path, size: int) -> None:
    """Raises OSError unless that much fits with room to spare, so that a backup never fills the disk."""
    needed = size + KEPT_FREE
    if shutil.disk_usage(folder).free < needed:
        raise OSError(errno.ENOSPC, _("it needs %(count)s MB of free disk") % {"count": needed // MEGABYTE})
