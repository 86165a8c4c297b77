"""A tool that writes: the question, the customer's tap, and sending it once.

An Action is marked as being sent, and that is committed, before its request leaves. So a turn that runs again, a second
tap or another worker finds it and sends nothing.
"""

import dataclasses
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from common import clock
from common.events import receives
from common.text import join_filled, one_line
from connections.agent import facts, questions
from connections.calls import calling, outgoing
from connections.calls.answers import Fault
from connections.calls.outgoing import Request
from connections.models import Action, ConnectionTool
from conversations import options
from conversations.context import TurnContext
from conversations.events import RetentionApplied
from conversations.models import Client, Reason
from conversations.turns import handoffs
from skills_app.tools import ErrorType, Json, Option, Staged, ToolError

Status = Action.Status
LIFETIME = timedelta(hours=1)  # of a question. What was free or in stock then may not be any more.
IN_DOUBT_FOR = timedelta(hours=24)  # the same request is not made again meanwhile
IN_DOUBT = (Status.SENDING, Status.UNKNOWN)
# Stands for the client in a test chat, who has no phone. Its requests that write are built and never sent.
MADE_UP = Client(phone="+10000000000", external_id="0")
ASKED = "Nothing is done yet. The question goes out with this turn, and only their tap on it carries this out."
RESULTS: dict[str, Json] = {
    Status.DECLINED: {"done": False, "note": "The customer said no."},
    Status.LAPSED: {"done": False, "note": "That question no longer applied, so nothing was sent."},
    Status.SIMULATED: {"done": False, "note": "This is a test chat, so nothing was sent. Say what would have been."},
}
TO_THE_MODEL: dict[str, str] = {
    Status.FAILED: "It was not done. The customer is being told so, and a person was called.",
    Status.UNKNOWN: "It may have been done, so do not try again. The customer is being told, and a person was called.",
}


def tap_tool_name(tool: ConnectionTool) -> str:
    """No model is told of it, and no owner's tool can have a colon in its name."""
    return f"{tool.name}:answered"


def ask(ctx: TurnContext, tool: ConnectionTool, arguments: Json) -> Json:
    """Stages the question with its two buttons. It replaces those that earlier turns asked for this tool."""
    request = _checked_request(ctx, tool, arguments)
    with transaction.atomic():
        ctx.lock()
        if earlier := _already_sent(ctx, tool, request):
            return _again(earlier)
        unanswered = _of(ctx, tool).filter(status=Status.ASKED)
        unanswered.exclude(last_message_id=ctx.last_message_id).update(status=Status.LAPSED)
        question = questions.for_call(tool, arguments, ctx.business)
        action = unanswered.filter(digest=request.digest).first() or _create(ctx, tool, arguments, request, question)
    buttons = [_button(ctx, action, agrees=True), _button(ctx, action, agrees=False)]
    ctx.stage(Staged(action.question, buttons, by_model=True))  # the model's arguments are in it
    ctx.vouch(f"The owner's wording for {tool.name}: {tool.confirm or tool.description}")
    return {"asked": action.question, "note": ASKED}


def answer(ctx: TurnContext, tool: ConnectionTool, key: str, agrees: bool) -> Json:
    """Carries out the customer's tap. A tap on a question that is settled only tells them how it ended."""
    request = None
    with transaction.atomic():
        ctx.lock()
        action = _of(ctx, tool).filter(key=key).first()
        if action is None:
            raise ToolError(ErrorType.NOT_FOUND, "This customer was asked no such question.")
        if action.status == Status.ASKED:
            request = _request_agreed_to(ctx, tool, action) if agrees else None
            unsent = Status.LAPSED if agrees else Status.DECLINED
            _set(ctx, action, Status.SENDING if request else unsent)
    if request:
        _send(ctx, tool, action, request)
    return _tell(ctx, tool, action)


def send_unasked(ctx: TurnContext, tool: ConnectionTool, arguments: Json) -> Json:
    """For a tool whose owner has switched the question off."""
    request = _request(ctx, tool, arguments)
    with transaction.atomic():
        ctx.lock()
        earlier = _already_sent(ctx, tool, request)
        action = earlier or _create(ctx, tool, arguments, request, "", status=Status.SENDING)
    if earlier is None:
        _send(ctx, tool, action, request)
    elif earlier.status != Status.SENDING:  # one that was cut short has not been told yet
        return _again(earlier)
    return _tell(ctx, tool, action)


def lapse_all() -> None:
    """After a restore, any question that looks open may have been answered."""
    Action.objects.filter(status=Status.ASKED).update(status=Status.LAPSED)


@receives(RetentionApplied)
def forget_old_ones(event: RetentionApplied) -> None:
    Action.objects.filter(created_at__lt=event.before).delete()


def _of(ctx: TurnContext, tool: ConnectionTool) -> QuerySet[Action]:
    return Action.objects.filter(conversation=ctx.conversation, tool=tool)


def _create(
    ctx: TurnContext, tool: ConnectionTool, arguments: Json, request: Request, question: str, status: str = Status.ASKED
) -> Action:
    return Action.objects.create(
        tool=tool,
        conversation=ctx.conversation,
        arguments=arguments,
        digest=request.digest,
        question=question,
        status=status,
        last_message_id=ctx.last_message_id,
    )


def _set(ctx: TurnContext, action: Action, status: str, result: Json | None = None) -> None:
    action.status, action.result, action.last_message_id = status, result or {}, ctx.last_message_id
    Action.objects.filter(pk=action.pk).update(status=status, result=action.result, last_message_id=ctx.last_message_id)


def _is_of_this_turn(ctx: TurnContext, action: Action) -> bool:
    """Of this run of it, or of an earlier one over the same messages."""
    return bool(ctx.pending) and action.last_message_id >= ctx.pending[0].pk


def _request(ctx: TurnContext, tool: ConnectionTool, arguments: Json) -> Request:
    return outgoing.build(tool, arguments, MADE_UP if ctx.sandbox else ctx.client)


def _checked_request(ctx: TurnContext, tool: ConnectionTool, arguments: Json) -> Request:
    """So that the customer is not asked about something that would be refused."""
    request = _request(ctx, tool, arguments)
    try:
        if not ctx.sandbox:
            calling.check_among(tool, arguments, ctx.client)
    except Fault:
        raise calling.not_answering() from None
    return request


def _already_sent(ctx: TurnContext, tool: ConnectionTool, request: Request) -> Action | None:
    """Returns the earlier action that this call must not repeat.

    That is the same request, if this turn has made it or its outcome is in doubt. It is also any request of this turn
    that is in doubt, because a model that tries again may word its arguments differently.
    """
    recent = _of(ctx, tool).filter(created_at__gte=timezone.now() - IN_DOUBT_FOR)
    for action in recent.filter(status__in=[Status.DONE, *IN_DOUBT]):
        is_the_same, is_in_doubt = action.digest == request.digest, action.status in IN_DOUBT
        if (is_the_same and is_in_doubt) or (_is_of_this_turn(ctx, action) and (is_the_same or is_in_doubt)):
            return action
    return None


def _again(action: Action) -> Json:
    if action.status in IN_DOUBT:
        raise ToolError(ErrorType.NOT_ALLOWED, "This may have been done already, and staff are finding out. Say so.")
    result: Json = action.result
    return result


def _button(ctx: TurnContext, action: Action, *, agrees: bool) -> Option:
    word = "yes" if agrees else "no"
    title = ctx.business.say(f"action_{word}")
    option = options.call(f"{word}:{action.key}", title, tap_tool_name(action.tool), key=str(action.key), agrees=agrees)
    return {**option, "typed_at_once": True}


def _request_agreed_to(ctx: TurnContext, tool: ConnectionTool, action: Action) -> Request | None:
    """None if the question is too old, or if an edit of the tool or the client has made it another request."""
    # From when its message was made, which is later than the action if staff had to approve it.
    question = ctx.conversation.messages.filter(options__contains=[{"id": f"yes:{action.key}"}]).last()
    if question is None or not clock.is_ahead(question.created_at + LIFETIME, longest=LIFETIME):
        return None
    try:
        request = _request(ctx, tool, action.arguments)
    except ToolError:
        return None
    return request if request.digest == action.digest else None


def _send(ctx: TurnContext, tool: ConnectionTool, action: Action, request: Request) -> None:
    """Stores the outcome, whatever has happened to the turn meanwhile."""
    if ctx.sandbox:
        _set(ctx, action, Status.SIMULATED)
        return
    has_left = False
    try:
        calling.check_among(tool, action.arguments, ctx.client)
        has_left = True
        _set(ctx, action, Status.DONE, calling.result_of(tool, calling.send(tool, request, key=str(action.key))))
    except ToolError as refusal:
        _set(ctx, action, Status.REFUSED, refusal.result)
    except Fault as fault:
        _set(ctx, action, Status.UNKNOWN if has_left and fault.may_have_run else Status.FAILED, {"cause": str(fault)})


def _tell(ctx: TurnContext, tool: ConnectionTool, action: Action) -> Json:
    """Returns the result for the model or raises its error, and stages what the customer is told with no model."""
    if action.status == Status.SENDING:  # the run that sent it did not live to hear the answer
        _set(ctx, action, Status.UNKNOWN, {"cause": _("it was interrupted")})
    is_news = _is_of_this_turn(ctx, action)
    quoted = f"> {one_line(action.question)}" if action.question else ""
    text = join_filled("\n", [quoted, ctx.business.say(f"action_{action.status}")])
    if action.status in TO_THE_MODEL and is_news:
        _call_a_person(ctx, tool, action, text)
        raise ToolError(ErrorType.TOOL_FAILURE, TO_THE_MODEL[action.status]).keeping_writes()
    if ctx.direct:
        has_more_to_say = action.status in (Status.DONE, Status.REFUSED, Status.SIMULATED)
        ctx.stage(Staged(text, until_worded=is_news and has_more_to_say))
    if action.status == Status.REFUSED:
        refusal = dict(action.result)
        details = {"done": False, "tried": action.arguments}
        raise ToolError(refusal.pop("error_type"), refusal.pop("message"), **refusal, **details)
    if action.status == Status.DONE:
        facts.keep(ctx, tool, action.arguments, action.result)
    return {"with": action.arguments} | RESULTS.get(action.status, action.result)


def _call_a_person(ctx: TurnContext, tool: ConnectionTool, action: Action, text: str) -> None:
    """The customer gets `text` above the notice, whatever the model writes."""
    if action.status == Status.UNKNOWN:
        tried = _("%(tool)s may or may not have been done (%(cause)s). Look in %(system)s before you repeat it.")
    else:
        tried = _("%(tool)s was not done (%(cause)s). It can be done by hand in %(system)s.")
    tried %= {"tool": tool, "system": tool.connection, "cause": action.result["cause"]}
    details = [action.question, outgoing.as_text(action.arguments), f"Idempotency-Key: {action.key}"]
    handoffs.hand_off(ctx, Reason.TOOL_FAILURE, join_filled("\n", [tried, *details]))
    if notice := ctx.handoff_notice:
        ctx.stage(dataclasses.replace(notice, text=f"{text}\n\n{notice.text}"))
    else:
        ctx.stage(Staged(text))
