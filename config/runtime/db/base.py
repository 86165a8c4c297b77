"""Django's Postgres backend, with a pool that survives a fork and a database restart."""

import os
import select
from typing import Any

from django.db import connections
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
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
