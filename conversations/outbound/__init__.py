"""Prepares messages and puts them in the outbox. `conversations.sending` takes them out."""
