"""Keeps the module names of earlier releases importable, each with a DeprecationWarning.

Other people's skills and scripts use those names, and so do tasks that were queued before an upgrade. When you move a
module, or a name out of one, add it to MOVED. docs/python.md says what else is promised.
"""

import importlib
import pkgutil
import sys
import warnings
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class Moved:
    """Where the contents of an old module are now.

    `homes` are the modules that took them over under the same names. A module that still exists has no homes.
    `renamed` gives the others one by one, as "module:name".
    """

    def __init__(self, *homes: str, **renamed: str) -> None:
        self.homes = homes
        self.renamed = renamed


MOVED = {
    "commerce.consent": Moved("commerce.orders.consent"),
    "commerce.importing.product_columns": Moved("commerce.importing.price_lists.product_columns"),
    "commerce.orders": Moved(Status="commerce.models:Order.Status"),
    "commerce.payments": Moved(
        Status="commerce.models:Payment.Status", POLLED_FOR="commerce.payments.settlement:POLLED_FOR"
    ),
    "commerce.providers": Moved("commerce.payments.providers"),
    "commerce.providers.base": Moved("commerce.payments.providers.base"),
    "commerce.providers.mercadopago": Moved("commerce.payments.providers.mercadopago"),
    "commerce.providers.stripe": Moved("commerce.payments.providers.stripe"),
    "commerce.quotes": Moved(
        "commerce.orders.quotes",
        "commerce.orders.summaries",
        create="config.retired:create_quote",
        shown="config.retired:shown",
    ),
    "commerce.views": Moved("commerce.importing.views"),
    "commerce.webhooks": Moved("commerce.payments.webhooks"),
    "config.backups": Moved("config.operations.backups"),
    "config.broker": Moved("config.runtime.broker"),
    "config.checklist": Moved(
        "config.backoffice.checklist", webhook_url="conversations.channels.twilio.setup:webhook_url"
    ),
    "config.db": Moved("config.runtime.db"),
    "config.db.base": Moved("config.runtime.db.base"),
    "config.diagnosis": Moved(
        "config.operations.diagnosis",
        twilio_account="conversations.channels.twilio.setup:check_account",
        twilio_sender="conversations.channels.twilio.setup:check_sender",
    ),
    "config.first_run": Moved("config.operations.first_run"),
    "config.groups": Moved("config.operations.groups"),
    "config.gunicorn": Moved("config.runtime.gunicorn"),
    "config.health": Moved(
        "config.operations.health", worker_is_alive="conversations.workers.heartbeat:worker_is_alive"
    ),
    "config.home": Moved("config.backoffice.home"),
    "config.navigation": Moved("config.backoffice.navigation"),
    "config.postgres": Moved("config.runtime.postgres"),
    "config.postgres_binaries": Moved("config.runtime.postgres_binaries"),
    "config.sample_data": Moved("config.demo.sample_data"),
    "config.sample_history": Moved("config.demo.sample_history"),
    "config.site": Moved("config.backoffice.site"),
    "config.supervisor": Moved("config.runtime.supervisor"),
    "config.unfold_strings": Moved("config.backoffice.unfold_strings"),
    "conversations.agent": Moved("conversations.turns.agent"),
    "conversations.alerts": Moved("conversations.monitoring.alerts"),
    "conversations.approved_templates": Moved("conversations.templating.approved_templates"),
    "conversations.availability": Moved("conversations.turns.availability"),
    "conversations.backfill": Moved("conversations.receiving.recovery", "conversations.channels.twilio.recovery"),
    "conversations.channels": Moved(Twilio="conversations.channels.twilio.channel:Twilio"),
    "conversations.channels.base": Moved(Sandbox="conversations.channels.sandbox:Sandbox"),
    "conversations.channels.twilio": Moved(
        Twilio="conversations.channels.twilio.channel:Twilio",
        status_of="conversations.channels.twilio.statuses:status_of",
        time_of="conversations.channels.twilio.client:time_of",
    ),
    "conversations.channels.twilio_client": Moved("conversations.channels.twilio.client"),
    "conversations.channels.twilio_content": Moved("conversations.channels.twilio.buttons"),
    "conversations.channels.twilio_errors": Moved("conversations.channels.twilio.errors"),
    "conversations.channels.twilio_forms": Moved("conversations.channels.twilio.forms"),
    "conversations.channels.twilio_webhooks": Moved(
        "conversations.channels.twilio.webhooks", "conversations.channels.twilio.signatures"
    ),
    "conversations.commit": Moved("conversations.turns.commit"),
    "conversations.crew": Moved("conversations.workers.pools", Crew="conversations.workers.pools:Pool"),
    "conversations.delivery": Moved(
        "conversations.outbound.delivery",
        fail="config.retired:fail_message",
        report="config.retired:report_delivery",
        call_staff="conversations.transitions:request_handoff",
    ),
    "conversations.downloads": Moved("conversations.receiving.downloads"),
    "conversations.episode": Moved("conversations.turns.episode"),
    "conversations.files": Moved(
        "conversations.outbound.files", for_twilio="conversations.outbound.files:for_provider"
    ),
    "conversations.formatting": Moved("conversations.outbound.formatting"),
    "conversations.hot_path": Moved("config.retired"),
    "conversations.identity": Moved("conversations.receiving.identity"),
    "conversations.inbound": Moved(
        "conversations.receiving.inbound", intent_of="conversations.receiving.intents:of_message"
    ),
    "conversations.intents": Moved("conversations.receiving.intents"),
    "conversations.jobs": Moved("conversations.workers.jobs", start="config.retired:start_job"),
    "conversations.leases": Moved("conversations.workers.leases"),
    "conversations.menu": Moved("conversations.turns.menu"),
    "conversations.menu_backend": Moved("conversations.turns.menu_backend"),
    "conversations.options": Moved(
        resolve="config.retired:resolve_option",
        layout="conversations.outbound.layout:layout_for",
        body_lines="conversations.outbound.layout:body_lines",
        fits_body="conversations.outbound.layout:fits_body",
        numbered="conversations.outbound.layout:numbered",
    ),
    "conversations.outbox": Moved(
        "conversations.outbound.outbox",
        rows="config.retired:outbox_rows",
        release_held="config.retired:release_held",
        cancel_bot_replies="config.retired:cancel_bot_replies",
    ),
    "conversations.privacy": Moved("conversations.clients.privacy", expired="config.retired:expired"),
    "conversations.router": Moved(
        "conversations.turns.router", needs_a_reply="conversations.receiving.intents:needs_a_reply"
    ),
    "conversations.sandbox": Moved("conversations.simulation.sandbox"),
    "conversations.scenarios": Moved("conversations.simulation.scenarios", "conversations.simulation.expectations"),
    "conversations.sending": Moved("conversations.outbound.sending"),
    "conversations.simulator": Moved("conversations.simulation.simulator"),
    "conversations.staff_calls": Moved(
        "conversations.turns.handoffs", tell_staff="conversations.turns.handoffs:hand_off_silently"
    ),
    "conversations.tasks": Moved("conversations.workers.tasks"),
    "conversations.threads": Moved(
        "conversations.views",
        latest="config.retired:latest_messages",
        simulator_address="conversations.models:Conversation.simulator_address",
        visible_to="config.retired:visible_to",
    ),
    "conversations.tickets": Moved("conversations.models.tickets", open_for="config.retired:open_tickets"),
    "conversations.turn": Moved("conversations.turns.turn"),
    "conversations.vision": Moved("conversations.turns.vision"),
    "conversations.wakeups": Moved("conversations.workers.wakeups"),
    "conversations.window": Moved("conversations.outbound.window"),
    "escalations.actions": Moved("escalations.inbox.actions"),
    "escalations.dashboard": Moved("escalations.reports.dashboard"),
    "escalations.gaps": Moved("escalations.reports.gaps", "escalations.reports.gap_pages"),
    "escalations.handoff": Moved(
        State="conversations.models:Conversation.State", take_locked="conversations.outbound.from_staff:take"
    ),
    "escalations.inbox": Moved(
        page="escalations.inbox.pages:page",
        poll="escalations.inbox.pages:poll",
        agents="escalations.inbox.forms:agents",
    ),
    "escalations.listing": Moved("escalations.inbox.listing"),
    "knowledge.readers": Moved("knowledge.formats.readers"),
    "knowledge.splitting": Moved("common.splitting"),
    "knowledge.tables": Moved("common.reading.tables", "common.reading.files", "common.reading.grids"),
    "knowledge.text": Moved("common.text", "common.reading.files"),
    "skills_app.audit": Moved("common.audit", require="common.permissions:require_user"),
    "skills_app.backends.messages_api": Moved(
        client="skills_app.backends.model_calls:client", warm_up="skills_app.backends.model_calls:warm_up"
    ),
    "skills_app.diffs": Moved("common.editing.diffs"),
    "skills_app.mcp_relay": Moved("skills_app.backends.mcp_relay"),
    "skills_app.mcp_server": Moved("skills_app.backends.mcp_server"),
}


# Queued tasks and Job.function once named chores and jobs by their dotted paths.
KEYS_OF_OLD_PATHS = {
    "commerce.importing.running.run_as_job": "import_file",
    "commerce.payments.poll_pending": "poll_payments",
    "conversations.alerts.deliver_due": "deliver_alerts",
    "conversations.approved_templates.sync_if_connected": "sync_templates",
    "conversations.backfill.recover_missed": "recover_missed",
    "conversations.jobs.resume": "resume_jobs",
    "conversations.privacy.apply_retention": "apply_retention",
    "conversations.scenarios.run_as_job": "run_scenarios",
    "escalations.reminders.check": "check_unattended_chats",
}


def current_key(stored: str) -> str:
    return KEYS_OF_OLD_PATHS.get(stored, stored)


def install() -> None:
    """Each app's __init__.py calls this, so that an old name works before Django is set up too."""
    if not any(isinstance(finder, _Importer) for finder in sys.meta_path):
        # First, because Python would take a folder that holds only a stale __pycache__ for the old package.
        sys.meta_path.insert(0, _Importer())


def keep_for(module_name: str) -> None:
    """Lets a module that still exists answer for the names that have left it. Call it on its last line."""
    renamed = MOVED[module_name].renamed

    def find(name: str) -> Any:
        if name not in renamed:
            raise AttributeError(f"module {module_name!r} has no attribute {name!r}")
        warnings.warn(f"{module_name}.{name} is now {renamed[name]}.", DeprecationWarning, stacklevel=2)
        return pkgutil.resolve_name(renamed[name])

    vars(sys.modules[module_name])["__getattr__"] = find


class _Importer(MetaPathFinder, Loader):
    """Makes up a module for an old name, holding what its homes hold."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in MOVED or not MOVED[name].homes:
            return None
        had_submodules = any(other.startswith(f"{name}.") for other in MOVED)
        return ModuleSpec(name, self, is_package=had_submodules)

    def exec_module(self, module: ModuleType) -> None:
        moved = MOVED[module.__name__]
        warnings.warn(f"{module.__name__} has moved to {', '.join(moved.homes)}.", DeprecationWarning, stacklevel=2)
        for home in moved.homes:
            for name, value in vars(importlib.import_module(home)).items():
                if not name.startswith("__"):
                    vars(module).setdefault(name, value)
        for name, target in moved.renamed.items():
            setattr(module, name, pkgutil.resolve_name(target))
