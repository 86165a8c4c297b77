"""gunicorn's settings under `serve`."""

# In a burst, a second process takes webhooks no sooner, and takes the processor from the turns that answer them.
workers = 1
worker_class = "gthread"
threads = 12
graceful_timeout = 10
timeout = 120
loglevel = "warning"
control_socket_disable = True
