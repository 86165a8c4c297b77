"""Django's Postgres backend, with limits on waits, and a pool that survives a fork and a database restart."""

import os
import select
from typing import Any

from django.db import connections
from django.db.backends.postgresql import base

from common import transactions


class DatabaseWrapper(base.DatabaseWrapper):
    def _configure_connection(self, connection: Any) -> bool:
        """Django calls this once for each new connection. A pooler may refuse these settings as startup options."""
        super()._configure_connection(connection)  # type: ignore[misc]
        connection.prepare_threshold = 5  # Django's default, None, would switch off common.prepared
        # The name shows in pg_stat_activity, so an operator can tell which process holds a lock.
        connection.execute(f"{transactions.USUAL_LIMITS}; SET application_name = 'mostrador {os.getpid()}'")
        return True

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        # An idle connection has nothing to read unless the server hung up. Asking the socket costs no round
        # trip, and drops a whole pool of dead connections at once where CONN_HEALTH_CHECKS would back off.
        while True:
            connection = super().get_new_connection(conn_params)
            poller = select.poll()
            poller.register(connection.fileno(), select.POLLIN)
            if not self.pool or not poller.poll(0):
                return connection
            connection.close()
            self.pool.putconn(connection)


def close_pools() -> None:
    for connection in connections.all(initialized_only=True):
        connection.close()
    pools = DatabaseWrapper._connection_pools  # type: ignore[attr-defined]
    while pools:
        pools.popitem()[1].close()


# A forked child would share the parent's sockets.
os.register_at_fork(before=close_pools)
