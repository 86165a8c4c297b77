import statistics
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from common import credentials
from common.text import one_line
from conversations.turns.review import corpus
from conversations.turns.review.corpus import Judged
from skills_app.backends.base import seconds_for_checks

MOST_FAILURES_IN_A_ROW = 3


class Command(BaseCommand):
    help = "Has the checker read the project's true and false replies. It makes one real call for each."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--model", default=settings.CHECKER_MODEL, help="in place of CHECKER_MODEL")

    def handle(self, model: str, **options: Any) -> None:
        if not credentials.get("ANTHROPIC_API_KEY"):
            raise CommandError("Set ANTHROPIC_API_KEY first.")
        if urlsplit(settings.ANTHROPIC_BASE_URL).hostname != "api.anthropic.com":
            self.stdout.write("ANTHROPIC_BASE_URL is not Anthropic's: a stand-in's verdicts are not Claude's.")
        results: list[Judged] = []
        for case in corpus.cases():
            results.append(judged := corpus.judge(case, model))
            if not judged.is_right:
                self._print_mistake(judged)
            if sum(bool(one.error) for one in results[-MOST_FAILURES_IN_A_ROW:]) == MOST_FAILURES_IN_A_ROW:
                raise CommandError(f"{model} keeps failing ({judged.check['failure']}). Run `doctor`.")
        self._print_totals(model, results)

    def _print_mistake(self, judged: Judged) -> None:
        reply = one_line(judged.case.reply)
        if judged.error:
            self.stdout.write(f"No answer ({judged.check['failure']}): {reply}")
        elif judged.problems:
            self.stdout.write(f"Stopped, though true: {reply}\n  {judged.problems[0].why}")
        else:
            self.stdout.write(f"Passed, though false: {reply}")

    def _print_totals(self, model: str, results: list[Judged]) -> None:
        answered = [one for one in results if not one.error]
        self.stdout.write(f"\n{model} answered {len(answered)} of {len(results)}.")
        for name, is_true in (("False", False), ("True", True)):
            of_the_kind = [one for one in answered if one.case.is_true == is_true]
            stopped = sum(bool(one.problems) for one in of_the_kind)
            self.stdout.write(f"{name} replies stopped: {stopped} of {len(of_the_kind)}")
        seconds = [one.check["ms"] / 1000 for one in answered]
        self.stdout.write(
            f"Time: {statistics.median(seconds):.1f} s at the median and {max(seconds):.1f} s at most. "
            f"A turn keeps at least {seconds_for_checks():g} s for its checks."
        )
        cost = sum(one.cost for one in results)
        self.stdout.write(f"Cost: USD {cost:.4f} in all, or {cost / len(results) * 1000:.2f} for a thousand replies.")
