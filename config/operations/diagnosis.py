"""The checks behind `doctor`. Each returns what it found, or raises."""

import logging
from urllib.parse import urlsplit

import anthropic
import apprise
import psycopg
from django.conf import settings
from django.core import checks
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.translation import gettext as _

from commerce.models import Provider, Shop
from commerce.payments import providers
from commerce.payments.providers.base import ProviderError
from common import credentials
from common.diagnosis import Doubt, SetupProblem
from common.text import join_filled, one_line
from config.operations import health, nightly
from connections.models import Connection
from conversations import channels
from conversations.models import Credential
from conversations.monitoring import alerts, incidents
from conversations.turns.review import checker as review_checker
from conversations.turns.review import corpus
from conversations.voice import local
from conversations.workers import heartbeat
from skills_app import backends, loader, registry
from skills_app.backends import messages_api, model_calls
from skills_app.backends.base import Prompt
from skills_app.backends.definitions import definitions
from skills_app.tools import Json


def database() -> str:
    try:
        psycopg.connect(**connection.get_connection_params()).close()
    except psycopg.OperationalError as error:
        raise SetupProblem(f"Cannot connect: {str(error).splitlines()[0]}") from error
    if problem := health.locale_problem():
        raise SetupProblem(problem)
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise SetupProblem("It needs migrating. Start `serve`.")
    return f"Postgres {connection.pg_version // 10000}, UTF-8 locale, up to date."  # type: ignore[attr-defined]


def system_checks() -> str:
    messages = checks.run_checks(include_deployment_checks=settings.HTTPS)
    found = [message for message in messages if not message.is_silenced()]
    if found:
        kind = SetupProblem if any(message.is_serious() for message in found) else Doubt
        raise kind("\n".join(str(message) for message in found))
    return "Django's system checks pass."


def saved_secrets() -> str:
    if names := Credential.to_enter_again():
        raise SetupProblem(f"Saved under another SECRET_KEY. Enter them in Settings › Connect: {', '.join(names)}.")
    if names := Connection.with_a_secret_to_enter_again():
        raise SetupProblem(f"Saved under another SECRET_KEY. Enter them in Agent › Connections: {', '.join(names)}.")
    return "Any that were saved in admin can be read."


def workers() -> str:
    if not heartbeat.worker_is_alive():
        raise SetupProblem("No worker has reported in the last few seconds. Is `serve` running?")
    return "A worker is running."


def backups() -> str:
    if last := nightly.latest():
        return f"The last one is {last.name}. Keep a copy on another machine."
    raise Doubt("None has been made yet. `serve` makes one when it first starts, and then each night.")


def public_address() -> str:
    if not settings.HTTPS:
        channel = channels.live()
        kind = SetupProblem if channel.is_connected() else Doubt
        advice = f"Set it to the https address that {channel.provider} calls."
        raise kind(f"PUBLIC_BASE_URL is {settings.PUBLIC_BASE_URL}. {advice}")
    return str(settings.PUBLIC_BASE_URL)


def signatures() -> str:
    if problem := channels.live().webhook_problem():
        raise SetupProblem(problem)
    return "None was refused since the last message."


def claude() -> str:
    if not credentials.get("ANTHROPIC_API_KEY"):
        raise Doubt(f"No ANTHROPIC_API_KEY, so the {backends.configured()} backend answers.")
    name = settings.ANTHROPIC_MODEL
    try:
        model = model_calls.client().models.retrieve(name).to_dict()
        # Looking a model up is free, so it works with no credit, and says nothing of whether the tools are accepted.
        model_calls.client().messages.create(**_small_request())
    except anthropic.NotFoundError as error:
        raise SetupProblem(_("There is no model %(name)s. Check ANTHROPIC_MODEL.") % {"name": name}) from error
    except anthropic.APIStatusError as error:
        answer = _("The API answered: %(answer)s") % {"answer": model_calls.cause_of(error)}
        advice = _("Check ANTHROPIC_API_KEY.") if isinstance(error, anthropic.AuthenticationError) else ""
        raise SetupProblem(join_filled(" ", [answer, advice])) from error
    except anthropic.APIConnectionError as error:
        raise SetupProblem(_("%(address)s cannot be reached.") % {"address": settings.ANTHROPIC_BASE_URL}) from error
    if model.get("lifecycle") == "retired":
        raise SetupProblem(_("%(name)s is retired. Change ANTHROPIC_MODEL.") % {"name": name})
    if model.get("retires_at"):
        raise Doubt(f"{name} retires on {model['retires_at']}.")
    return f"{name} answered a request with the agent's tools."


def _small_request() -> Json:
    """With every installed skill's tools, so that it needs no database."""
    installed = [tool for skill in loader.installed().skills.values() for tool in skill.tools if not tool.for_buttons]
    tools = definitions(
        [registry.load_skill_guide, *(tool.as_written() for tool in installed)], defer=settings.DEFER_TOOLS
    )
    question = Prompt("This is a connection test.", "Use no tool.", [{"role": "user", "content": "Say OK."}])
    return messages_api.build_request(question, tools) | {"max_tokens": 16}


def checker() -> str:
    """Four small requests, which are billed."""
    if not review_checker.is_on():
        raise Doubt(f"The {backends.configured()} backend has no checker.")
    name = settings.CHECKER_MODEL
    results = []
    for case in (case for case in corpus.cases() if case.in_doctor):
        results.append(judged := corpus.judge(case, name))
        if judged.error:
            raise SetupProblem(f"{name} gave no usable answer ({judged.check['failure']}). Check CHECKER_MODEL.")
    if wrong := sum(not judged.is_right for judged in results):
        raise Doubt(f"{name} misjudged {wrong} of {len(results)} replies. Run `measure_checker`.")
    return f"{name} stopped the false replies and passed the true ones, {len(results)} in all."


def transcription() -> str:
    if not settings.TRANSCRIPTION_URL:
        if local.is_ready():
            return f"Voice notes are transcribed here, by {local.model_name()}."
        advice = "Fetch the model in Settings › Connect." if local.is_installed() else "Install the voice extra."
        raise Doubt(f"No speech model or TRANSCRIPTION_URL, so those who send a voice note are asked to type. {advice}")
    if (
        settings.TRANSCRIPTION_MODEL == "whisper-1"
        and urlsplit(settings.TRANSCRIPTION_URL).hostname == "api.openai.com"
    ):
        raise Doubt("OpenAI ends whisper-1 on 26 February 2027. Unset TRANSCRIPTION_MODEL to use its replacement.")
    return f"Voice notes go to {settings.TRANSCRIPTION_MODEL}."


def ongoing_incidents() -> str:
    if ongoing := incidents.ongoing():
        raise SetupProblem("\n".join(incidents.describe(incident) for incident in ongoing))
    return "None."


def alert_urls(*, send: bool) -> str:
    if not alerts.urls():
        raise Doubt("No HANDOFF_NOTIFY_URLS, so staff see escalations only in the inbox.")
    for number, url in enumerate(alerts.urls(), 1):
        which = {"url": f"URL {number} ({url.partition(':')[0][:20]})"}  # the rest is a secret
        if not apprise.Apprise().add(url):
            raise SetupProblem(_("%(url)s is not one that Apprise understands.") % which)
        with apprise.LogCapture(level=logging.WARNING, fmt="%(message)s") as reasons:
            if send and not alerts.send(url, "Mostrador", "Test alert. Alerta de prueba."):
                problem = _("%(url)s did not take the test alert.") % which
                raise SetupProblem(one_line(f"{problem} {reasons.getvalue()}"))
    return "A test alert was delivered to each URL." if send else "The URLs are well formed."


def payments() -> str:
    shop = Shop.current()
    if problem := providers.problem(shop.provider):
        raise SetupProblem(problem)
    # Also one that is no longer chosen, because its links and refunds are still followed.
    for provider in (Provider(name) for name in providers.NEEDS if not providers.problem(name)):
        try:
            providers.named(provider).check_credentials()
        except ProviderError as error:
            raise SetupProblem(f"{provider.label}: {error}. Check {providers.NEEDS[provider][0]}.") from error
    if shop.provider in providers.NEEDS:
        webhook = f"{settings.PUBLIC_BASE_URL}/webhook/{shop.provider}"
        return f"{shop.get_provider_display()} accepts the key. Its webhook is {webhook}"
    if not shop.bank_details:
        raise Doubt("No bank details, so a customer who wants to pay goes to a person.")
    return "Bank transfer."
