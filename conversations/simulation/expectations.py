"""What a scenario expects of a chat, and how the chat fell short."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from common.text import fold
from conversations.models import Conversation, Message, Reason, Scenario, Turn
from conversations.models.scenarios import tool_names
from conversations.turns import episode, handoffs
from skills_app import registry

NO_ESCALATION = "none"
# By Miss.kind, which is stored in a run's result.
WORDINGS = {
    "no_answer": _("A message got no answer."),
    "nothing_found": _("Found nothing about “%(expected)s”."),
    "no_button": _("There was no button “%(expected)s” to tap."),
    "no_such_tool": _("There is no tool called %(expected)s. Correct the scenario."),
    "not_called": _("Did not call %(expected)s."),
    "called": _("Called %(expected)s."),
    "not_said": _("Did not say “%(expected)s”."),
    "said": _("Said “%(expected)s”."),
    "escalation": _("Escalation: expected “%(expected)s”, got “%(got)s”."),
    "orders": _("Orders: expected %(expected)s, got %(got)s."),
    "total": _("The order's total: expected %(expected)s, got %(got)s."),
    "model_calls": _("Model calls: expected at most %(expected)s, got %(got)s."),
    "judged": _("Model-judged, not met: %(expected)s"),
    "not_judged": _("The model could not judge this: %(expected)s"),
}
# By Check.kind, which is stored too. Those after the first are the names of a scenario's fields.
CHECKS = {
    "answered": _("Every message gets a reply."),
    "must_answer": _("Every question finds an answer."),
    "tools_called": _("It calls %(expected)s."),
    "tools_not_called": _("It does not call %(expected)s."),
    "text_present": _("It says “%(expected)s”."),
    "text_absent": _("It does not say “%(expected)s”."),
    "escalation": _("Escalation: %(expected)s."),
    "order": "%(expected)s.",
    "order_total": _("The order's total is %(expected)s."),
    "most_model_calls": _("Model calls: at most %(expected)s."),
    "judged": _("Model-judged: %(expected)s"),
}


@dataclass(frozen=True)
class Check:
    """One thing that a scenario expects. It is put into words when it is shown, in the reader's language."""

    kind: str
    expected: str = ""

    def __str__(self) -> str:
        choices = {"escalation": _escalations(), "order": dict(Scenario.Order.choices)}
        return str(CHECKS[self.kind]) % {"expected": choices.get(self.kind, {}).get(self.expected, self.expected)}


@dataclass(frozen=True)
class Miss:
    """It is put into words when it is shown, in the reader's language."""

    kind: str
    expected: str = ""
    got: str = ""

    def __str__(self) -> str:
        values: dict[str, Any] = {"expected": self.expected, "got": self.got}
        if self.kind == "escalation":
            values = {name: _escalations().get(reason, reason) for name, reason in values.items()}
        return str(WORDINGS[self.kind] % values)


def _escalations() -> dict[str, Any]:
    return {NO_ESCALATION: _("No escalation"), **dict(Reason.choices)}


def checks(scenario: Scenario) -> list[Check]:
    """Returns all that a pass of it means."""
    found = [Check("answered"), *([Check("must_answer")] if scenario.must_answer else [])]
    for field in ("tools_called", "tools_not_called"):
        found += [Check(field, tool) for tool in tool_names(getattr(scenario, field))]
    for field in ("text_present", "text_absent", "judged"):
        found += [Check(field, line) for line in lines(getattr(scenario, field))]
    values = {field: getattr(scenario, field) for field in ("escalation", "order", "order_total", "most_model_calls")}
    return found + [Check(field, str(value)) for field, value in values.items() if value not in ("", None)]


def missed(scenario: Scenario, conversation: Conversation, turns: list[Turn]) -> list[Miss]:
    """Those that code can check. conversations.simulation.judging has the rest."""
    misses = [Miss("no_answer")] if conversation.messages.filter(pending=True).exists() else []
    if scenario.must_answer:
        misses += [Miss("nothing_found", one.unanswered_question) for one in turns if one.unanswered_question]
    misses += _of_tools(scenario, tools_called(turns))
    misses += _of_text(scenario, conversation)
    escalation = first_escalation(turns)
    if scenario.escalation and scenario.escalation != escalation:
        misses.append(Miss("escalation", scenario.escalation, escalation))
    if scenario.order or scenario.order_total is not None:
        misses += _of_orders(scenario, conversation)
    model_calls = sum(one.model_calls for one in turns)
    if scenario.most_model_calls is not None and model_calls > scenario.most_model_calls:
        misses.append(Miss("model_calls", str(scenario.most_model_calls), str(model_calls)))
    return misses


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def tools_called(turns: list[Turn]) -> set[str]:
    return {call["tool"] for one in turns for call in one.calls}


def first_escalation(turns: list[Turn]) -> str:
    for one in turns:
        for call in one.calls:
            if call["tool"] == handoffs.TOOL and not call["is_error"]:
                return str(call["arguments"]["reason"])
    return NO_ESCALATION


def _of_tools(scenario: Scenario, called: set[str]) -> list[Miss]:
    """A forbidden tool that does not exist is a miss, because it could never fail."""
    required, forbidden = tool_names(scenario.tools_called), tool_names(scenario.tools_not_called)
    known = registry.names()
    misses = [Miss("no_such_tool", tool) for tool in required + forbidden if tool not in known]
    misses += [Miss("not_called", tool) for tool in required if tool in known and tool not in called]
    return misses + [Miss("called", tool) for tool in forbidden if tool in called]


def _of_text(scenario: Scenario, conversation: Conversation) -> list[Miss]:
    replies = conversation.messages.filter(direction=Message.Direction.OUT).values_list("text", flat=True)
    said = fold("\n".join(replies))
    misses = [Miss("not_said", line) for line in lines(scenario.text_present) if not _appears(line, said)]
    return misses + [Miss("said", line) for line in lines(scenario.text_absent) if _appears(line, said)]


def _appears(line: str, said: str) -> bool:
    """A line may give alternatives, with | between them."""
    alternatives = [fold(alternative.strip()) for alternative in line.split("|")]
    return any(alternative in said for alternative in alternatives if alternative)


def _of_orders(scenario: Scenario, conversation: Conversation) -> list[Miss]:
    """A cancelled order does not count."""
    ctx = episode.load(conversation)
    listed = registry.dispatch("list_orders", {}, ctx).result.get("orders", [])
    orders = [order for order in listed if order["status"] != "cancelled"]
    wanted = 0 if scenario.order == Scenario.Order.NONE else 1
    if len(orders) != wanted:
        return [Miss("orders", str(wanted), str(len(orders)))]
    if orders and scenario.order_total is not None:
        expected = ctx.business.money(scenario.order_total)
        if orders[0]["total"] != expected:
            return [Miss("total", expected, orders[0]["total"])]
    return []
