"""The business's templates at Meta.

Meta numbers the variables of a header, of the body and of each button apart. So that one name means one value, we call
those outside the body `header_1` and `button_0`. A header that is a file gets `header_image`, for the file's address.
"""

import contextlib
import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

from django.utils.translation import gettext as _
from pydantic import ValidationError

from conversations.channels.base import ChannelUnavailable, FailureReason, SendFailed, TemplateRefused
from conversations.models import Template
from conversations.models.details import FilledTemplate
from conversations.templating.approved_templates import VARIABLE
from skills_app.tools import Json
from whatsapp.meta import client, errors
from whatsapp.meta.payloads import Payload

FIELDS = "id,name,language,status,category,rejected_reason,components"
PAGE_SIZE = 200
MOST_PAGES = 300
FILE_HEADERS = ("image", "video", "document")
# In these states it can still be sent. Any other is stored as it comes.
STILL_APPROVED = ("reinstated", "flagged", "locked")
# These events do not say whether it can be sent.
NO_STATUS = ("FLAGGED", "LOCKED", "UNLOCKED", "UNARCHIVED")


class Button(Payload):
    type: str = ""
    text: str = ""
    url: str = ""


class Component(Payload):
    type: str = ""
    format: str = "TEXT"
    text: str = ""
    buttons: list[Button] = []


class Listed(Payload):
    id: str
    name: str
    language: str = ""
    status: str = ""
    category: str = ""
    rejected_reason: str = ""
    components: list[Component] = []

    def part(self, kind: str) -> Component:
        return next((part for part in self.components if part.type.upper() == kind), Component())


def status_of(state: str) -> str:
    return Template.Status.APPROVED if state.lower() in STILL_APPROVED else state.lower()[:30]


def reason_of(reason: str) -> str:
    return "" if reason == "NONE" else reason


def fetch() -> list[Template]:
    """Returns all of the account's, or raises: a part of the list would make the rest look deleted."""
    listed: list[Template] = []
    query: Json = {"fields": FIELDS, "limit": PAGE_SIZE}
    with _errors():
        for _page in range(MOST_PAGES):
            page = client.call("GET", _path(), params=query)
            listed += [_template(Listed.model_validate(row)) for row in page["data"]]
            if not (following := page.get("paging", {}).get("next")):
                return list({template.sid: template for template in listed}.values())
            query = dict(parse_qsl(urlsplit(following).query))
    raise ChannelUnavailable(_("Meta's list of templates did not end."))


def create(template: Template) -> str:
    """Creates the template, which also submits it, and returns its id."""
    samples = list(template.sample_values.values())
    example = {"example": {"body_text": [samples]}} if samples else {}
    components: list[Json] = [{"type": "BODY", "text": template.body, **example}]
    if template.stop_button:
        components.append({"type": "BUTTONS", "buttons": [{"type": "QUICK_REPLY", "text": template.stop_button}]})
    request = {
        "name": template.name,
        "language": template.language,
        "category": template.asked_category,
        "parameter_format": "POSITIONAL",
        "components": components,
    }
    with _errors():
        return str(client.call("POST", _path(), json=request)["id"])


def delete(template: Template) -> None:
    """Without its id, Meta would delete the template in every language."""
    with _errors():
        client.call("DELETE", _path(), params={"name": template.name, "hsm_id": template.sid})


def for_sending(filled: FilledTemplate) -> Json:
    """Returns the `template` of a message. Meta goes by name and language, and takes each part's values apart."""
    template = Template.objects.filter(sid=filled.sid).first()
    if template is None or set(template.variables) - set(filled.variables):
        raise SendFailed(errors.failure_for(errors.NO_SUCH_TEMPLATE))
    values = filled.variables
    in_header, in_body = _variables_in(template.header), _variables_in(template.body)
    if all(name.isdecimal() for name in in_body):
        in_body.sort(key=int)
    header = [_parameter(name, values[name]) for name in in_header]
    buttons = []
    for name in (name for name in template.variables if name not in in_header + in_body):
        place, _separator, which = name.partition("_")
        if place == "header":
            header = [{"type": which, which: {"link": values[name]}}]
        else:
            parameters = [_parameter(name, values[name])]
            buttons.append({"type": "button", "sub_type": "url", "index": which, "parameters": parameters})
    body = [_parameter(name, values[name]) for name in in_body]
    components = [{"type": "header", "parameters": header}, {"type": "body", "parameters": body}, *buttons]
    return {
        "name": template.name,
        "language": {"code": template.language},
        "components": [component for component in components if component["parameters"]],
    }


def _parameter(name: str, value: str) -> Json:
    is_numbered = re.fullmatch(r"(header_|button_)?\d+", name)
    return {"type": "text", "text": value} | ({} if is_numbered else {"parameter_name": name})


def _variables_in(text: str) -> list[str]:
    return list(dict.fromkeys(VARIABLE.findall(text)))


def _template(listed: Listed) -> Template:
    heading, buttons = listed.part("HEADER"), listed.part("BUTTONS").buttons
    header = re.sub(r"\{\{\s*(\d+)\s*\}\}", r"{{header_\1}}", heading.text)
    body = listed.part("BODY").text
    file = [f"header_{kind}" for kind in FILE_HEADERS if heading.format.lower() == kind]
    in_links = [f"button_{index}" for index, button in enumerate(buttons) if VARIABLE.search(button.url)]
    return Template(
        sid=listed.id,
        name=listed.name,
        language=listed.language,
        header=header,
        body=body,
        footer=listed.part("FOOTER").text,
        buttons=[button.text for button in buttons if button.type.upper() == "QUICK_REPLY"],
        variables=[*file, *_variables_in(header + body), *in_links],
        status=status_of(listed.status),
        category=listed.category.upper(),
        rejection_reason=reason_of(listed.rejected_reason),
    )


def _path() -> str:
    return f"{client.account()}/message_templates"


@contextlib.contextmanager
def _errors() -> Iterator[None]:
    """Turns a failed call into the channel's own errors."""
    try:
        yield
    except client.Refused as refusal:
        is_about_the_template = errors.failure_for(refusal.error.code).reason == FailureReason.REFUSED
        kind = TemplateRefused if is_about_the_template else ChannelUnavailable
        raise kind(_("Meta refused it: %(why)s") % {"why": refusal.reason}) from refusal
    except (client.NoAnswer, KeyError, ValidationError) as error:
        raise ChannelUnavailable(_("Meta did not answer. Try again in a moment.")) from error
