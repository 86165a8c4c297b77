import dataclasses
import json
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from common import credentials
from conversations import prompt
from conversations.models import Business
from skills_app import costs, guides, registry
from skills_app.backends import messages_api, model_calls
from skills_app.backends.base import Budget, CallFailed, Prompt
from skills_app.backends.definitions import definitions
from skills_app.tools import ActiveGuide, Json, ToolContext


class Command(BaseCommand):
    help = "Prices one message under four ways of giving Claude the skills. With a key, it makes four real calls."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("message", nargs="?", default="Hola, ¿qué productos tienen?")

    def handle(self, message: str, **options: Any) -> None:
        requests = _requests(message)
        if not credentials.get("ANTHROPIC_API_KEY"):
            self._print_sizes(requests)
            return
        if urlsplit(settings.ANTHROPIC_BASE_URL).hostname != "api.anthropic.com":
            self.stdout.write("ANTHROPIC_BASE_URL is not Anthropic's: a stand-in's counts are not Claude's.")
        for name, request in requests.items():
            self._measure(name, request)

    def _print_sizes(self, requests: dict[str, Json]) -> None:
        self.stdout.write("ANTHROPIC_API_KEY is not set, so these are request sizes in bytes, not tokens.")
        for name, request in requests.items():
            size = len(json.dumps(request, ensure_ascii=False).encode())
            self.stdout.write(f"{name:<18} {size:>7} bytes")
        self.stdout.write("Deferred definitions still travel in the request; only tokens show what they save.")

    def _measure(self, name: str, request: Json) -> None:
        budget = Budget()
        model = settings.ANTHROPIC_MODEL
        try:
            # From a real call's usage, because the counting endpoint may refuse the tool search tool.
            model_calls.create({**request, "max_tokens": 1}, budget)
        except CallFailed as error:
            raise CommandError(f"The API did not answer ({error.failure}). Run `doctor`.") from error
        usage = budget.usage
        cacheable = usage.cache_read_tokens + usage.cache_write_tokens
        total = usage.input_tokens + cacheable
        uncached = costs.Usage(input_tokens=total).cost(model)
        cached = costs.Usage(input_tokens=usage.input_tokens, cache_read_tokens=cacheable).cost(model)
        self.stdout.write(f"{name:<18} {total:>7} input tokens   USD {uncached} uncached   USD {cached} cached")
        if not cacheable:
            least = costs.shortest_cached_prefix(model)
            self.stdout.write(f"  Warning: nothing was cached. The static prefix is too short if under {least} tokens.")


def _requests(message: str) -> dict[str, Json]:
    """The request for this message under each of the four ways."""
    business = Business.current()
    active = guides.active()
    tools = list(registry.tools(ToolContext(scope="measure", guides=active)).values())
    without_the_loader = [tool for tool in tools if tool is not registry.load_skill_guide]
    inline = {
        name: dataclasses.replace(guide, description=f"{guide.description}\n{guide.body}")
        for name, guide in active.items()
    }

    def request(shown: dict[str, ActiveGuide], offered: list[Json]) -> Json:
        given = Prompt(prompt.static_block(business, shown), "A new customer.", [{"role": "user", "content": message}])
        return messages_api.build_request(given, offered)

    return {
        "guides inline": request(inline, definitions(without_the_loader)),
        "descriptions only": request(active, definitions(tools)),
        "deferred": request(active, definitions(tools, defer=True)),
        "no skill layer": request({}, definitions(without_the_loader)),
    }
