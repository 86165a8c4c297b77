"""WhatsApp templates: their rules, the ready ones, submitting one, and sending those that are approved."""
