from conversations.admin import business, clients, notifications, scenarios, templates, tickets  # noqa: F401
