"""The steps of importing a price list. commerce.importing.products runs them in order."""
