"""The pages on which staff sell, print and take money."""
