from django.conf import settings

from common import credentials


def configured() -> str:
    """Returns the name of the backend that answers. Unless AGENT_BACKEND says, that depends on there being a key."""
    return settings.AGENT_BACKEND or ("messages_api" if credentials.get("ANTHROPIC_API_KEY") else "menu")
