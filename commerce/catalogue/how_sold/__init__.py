"""With what options and at what times a product is sold."""
