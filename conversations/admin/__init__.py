from conversations.admin import business, clients, scenarios, templates, tickets  # noqa: F401
