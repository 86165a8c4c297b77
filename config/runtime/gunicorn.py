"""gunicorn's settings under `serve`."""

workers = 2
worker_class = "gthread"
threads = 6
preload_app = True
graceful_timeout = 10
timeout = 120
loglevel = "warning"
control_socket_disable = True
