"""One question to a model with no tools, whose answer must fit a schema."""

import functools

from django.conf import settings
from pydantic import BaseModel, ValidationError

from skills_app import registry
from skills_app.backends import model_calls
from skills_app.backends.base import AnyAnswer, Budget, CallFailed, ModelFailure, Question
from skills_app.tools import Json

MAX_TOKENS = 4096  # thinking is spent from it too


def ask(model: str, question: Question[AnyAnswer], budget: Budget, *, retry: bool) -> AnyAnswer:
    """Raises CallFailed, also for an answer that is cut short, refused or does not fit."""
    response = model_calls.create(_request(model, question), budget, attempts=model_calls.ATTEMPTS if retry else 1)
    if response.stop_reason != "end_turn":
        raise CallFailed(ModelFailure.INCOMPLETE, str(response.stop_reason))
    try:
        text = "".join(block.text for block in response.content if block.type == "text")
        answer = question.answer.model_validate_json(text)
    except ValidationError as error:
        raise CallFailed(ModelFailure.INCOMPLETE, "an answer that does not fit the schema") from error
    return question.answer.model_validate(registry.storable(answer.model_dump()))


def _request(model: str, question: Question[AnyAnswer]) -> Json:
    output: Json = {"format": {"type": "json_schema", "schema": _schema(question.answer)}}
    if model == settings.ANTHROPIC_MODEL and settings.ANTHROPIC_EFFORT != "none":  # another may take no effort
        output["effort"] = settings.ANTHROPIC_EFFORT
    blocks = [{"type": "text", "text": text} for text in (question.facts, question.subject)]
    return {
        "model": model,
        "max_tokens": MAX_TOKENS,
        "system": [{"type": "text", "text": question.instructions, "cache_control": {"type": "ephemeral"}}],
        "messages": [{"role": "user", "content": blocks}],
        "output_config": output,
    }


@functools.cache
def _schema(answer: type[BaseModel]) -> Json:
    return answer.model_json_schema()
