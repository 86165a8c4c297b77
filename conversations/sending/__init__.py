"""Takes messages out of the outbox, hands them to the provider and follows what becomes of them."""
