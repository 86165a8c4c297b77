"""The page where staff answer customers."""

from common import old_names

old_names.keep_for(__name__)
