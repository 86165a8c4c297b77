import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation

from conversations.models import Scenario
from conversations.simulation import results, scenarios


class Command(BaseCommand):
    help = "Plays the scenarios on the configured backend, with the published guides and with any drafts."

    def add_arguments(self, parser: CommandParser) -> None:
        repeats = range(1, scenarios.MOST_REPEATS + 1)
        parser.add_argument("-k", type=int, default=3, choices=repeats, metavar="K", help="times each is played (3)")
        parser.add_argument("--name", default="", help="only scenarios whose name has this text")
        parser.add_argument("--json", action="store_true", dest="as_json")
        parser.add_argument("--strict", action="store_true", help="exit with an error if any run fails")

    @translation.override("en")
    def handle(self, k: int, name: str, as_json: bool, strict: bool, **options: Any) -> None:
        chosen = list(Scenario.objects.filter(name__icontains=name))
        if not chosen:
            raise CommandError("There is no such scenario. Save a conversation as one in admin.")
        report = scenarios.run(chosen, repeats=k, progress=self._progress)
        self.stdout.write(json.dumps(report) if as_json else "\n".join(_lines(report)))
        if strict and any(total["passes"] < total["runs"] for total in report["totals"]):
            raise CommandError("Some runs failed.")

    def _progress(self, done: float) -> None:
        if self.stderr.isatty():
            self.stderr.write(f"{done:.0%}", style_func=str, ending="\r")


def _lines(report: results.RunResult) -> list[str]:
    repeats = report["repeats"]
    lines = []
    for row in report["rows"]:
        scores = [f"{variant['passes']}/{repeats}" for variant in row["variants"]]
        lines.append("  ".join([*scores, row["name"]]))
        newest = row["variants"][-1]  # the drafts, if there are any
        lines += [f"       {miss}" for miss in newest["misses"]]
    for total in report["totals"]:
        lines.append(
            f"{total['variant']}: {total['passes']}/{total['runs']} runs passed, "
            f"pass^{repeats} {total['always_passed']}/{total['scenarios']}, "
            f"{total['model_calls']} model calls, {total['tokens']} tokens, USD {total['cost']}"
        )
    return [*lines, report["caveat"]]
