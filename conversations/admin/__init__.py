from conversations.admin import business, clients, scenarios, tickets  # noqa: F401
