from connections.admin import connections, tools  # noqa: F401 (they register with admin)
