from common import old_names

old_names.install()
