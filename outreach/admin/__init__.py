from outreach.admin import campaigns, webhooks  # noqa: F401
