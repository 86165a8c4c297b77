"""The page where staff answer customers."""
