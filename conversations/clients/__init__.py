"""What is done to a client's record: finding, blocking, merging, consent to offers, export and erasure."""
