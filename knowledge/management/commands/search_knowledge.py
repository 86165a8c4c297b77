import json
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from knowledge.search import search


class Command(BaseCommand):
    help = "Shows what the agent would find. With no QUERY, reads one per line of standard input."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("query", nargs="?")
        parser.add_argument("--json", action="store_true", dest="as_json", help="one line of JSON per query")

    def handle(self, query: str | None, as_json: bool, **options: Any) -> None:
        for line in sys.stdin if query is None else [query]:
            found = search(line)
            if as_json:
                self.stdout.write(json.dumps(found.as_json()))
                continue
            self.stdout.write(f"{line.strip()}: {found.match}")
            for hit in found.hits:
                self.stdout.write(f"\n[{hit.document}] {hit.heading}\n{hit.text}")
