"""Twilio's REST API for WhatsApp, with the limits of the real one."""

import base64
import json
import re
import time
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import format_datetime
from urllib.parse import urlencode

from twilio.request_validator import RequestValidator

from tests.fakes.http import DropLine, Response, StandIn

ACCOUNT, TOKEN, SENDER = "AC" + "7" * 32, "test-twilio-token", "whatsapp:+14155550123"
ROOT = f"/2010-04-01/Accounts/{ACCOUNT}"
AUTHORIZATION = "Basic " + base64.b64encode(f"{ACCOUNT}:{TOKEN}".encode()).decode()
# Faults for the next sends, besides a Response that refuses one, and a function that is called before one is accepted.
ACCEPT_AND_DROP, DROP, ACCEPT_AND_500 = "accept and drop", "drop", "accept and 500"


def sid(prefix="SM"):
    return prefix + uuid.uuid4().hex


def error(code, status=400):
    return Response({"code": code, "message": "Refused by the stand-in", "status": status}, status)


@dataclass
class Record:
    to: str
    text: str
    sender: str = SENDER
    form: dict = field(default_factory=dict)
    options: list = field(default_factory=list)
    is_list: bool = False
    media: list = field(default_factory=list)
    status: str = "queued"
    error_code: int | None = None
    sid: str = field(default_factory=sid)
    date: datetime = field(default_factory=lambda: datetime.now(UTC))
    at: float = field(default_factory=time.monotonic)

    def as_json(self):
        outbound = self.sender == SENDER
        return {
            "sid": self.sid,
            "account_sid": ACCOUNT,
            "to": self.to,
            "from": self.sender,
            "body": self.text,
            "num_media": str(len(self.media)),
            "status": self.status if outbound else "received",
            "error_code": self.error_code,
            "direction": "outbound-api" if outbound else "inbound",
            "date_created": format_datetime(self.date),
            "date_sent": None if outbound else format_datetime(self.date),
        }


class Refusal(Exception):
    pass


class Twilio(StandIn):
    name = "Twilio"
    busy, limit_reached = error(20429, 429), 63018

    def reset(self):
        self.records, self.faults, self.refused, self.typing = [], [], [], []
        self.contents, self.files, self.account_type = {}, {}, "Full"
        self.answers_all, self.on_content, self.approval_faults = None, None, []
        self.lists, self.makes_content, self.page_size, self.on_send = True, True, 3, None

    @property
    def environment(self):
        account = {"TWILIO_ACCOUNT_SID": ACCOUNT, "TWILIO_AUTH_TOKEN": TOKEN, "TWILIO_WHATSAPP_FROM": SENDER}
        return {**account, "TWILIO_API_BASE_URL": self.url}

    def deliver(self, server, address, text, *, message_id=None, tapping=None, **fields):
        if tapping:
            fields |= {"ButtonPayload": tapping.options[0][0], "OriginalRepliedMessageSid": tapping.sid}
        form = {"AccountSid": ACCOUNT, "MessageSid": message_id or sid(), "From": address, "To": SENDER, "Body": text}
        return self.post(server, f"{server.url}/webhook/whatsapp", form | fields)

    def report(self, server, record, name, code=None):
        form = {"MessageSid": record.sid, "MessageStatus": name, **({"ErrorCode": str(code)} if code else {})}
        return self.post(server, record.form["StatusCallback"].partition("#")[0], form)

    def post(self, server, url, form):
        headers = {"X-Twilio-Signature": RequestValidator(TOKEN).compute_signature(url, form)}
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        return server.post(url.removeprefix(server.url), urlencode(form), headers)

    def to(self, address):
        return [record for record in self.records if record.to == address]

    def add_template(self, name, body, status="approved", category=None, buttons=(), **card):
        """`card` may have a header_text and a footer."""
        actions = [{"type": "QUICK_REPLY", "id": f"b{at}", "title": title} for at, title in enumerate(buttons)]
        kind = "whatsapp/card" if card else "twilio/quick-reply" if buttons else "twilio/text"
        types = {kind: {"body": body, **card, **({"actions": actions} if actions else {})}}
        content = {"sid": sid("HX"), "friendly_name": name, "language": "es", "types": types}
        self.contents[content["sid"]] = {**content, "approval_requests": {"status": status, "category": category}}

    def review(self, status="approved", **more):
        """WhatsApp's answer to every template that awaits one."""
        for content in self.contents.values():
            if content.get("approval_requests", {}).get("status") == "received":
                content["approval_requests"] |= {"status": status, **more}

    def _submit(self, content, asked):
        if self.approval_faults:
            return self.approval_faults.pop(0)
        variables = set(re.findall(r"\{\{(\w+)", json.dumps(content["types"])))
        is_valid = re.fullmatch("[a-z0-9_]+", asked["name"]) and asked["category"] in ("UTILITY", "MARKETING")
        if not is_valid or variables != set(content["variables"] or {}) or "approval_requests" in content:
            self.refused.append(("approval", asked))
            return error(20001)
        content["approval_requests"] = {"name": asked["name"], "category": asked["category"], "status": "received"}
        return Response(content["approval_requests"], 201)

    def respond(self, request):
        if request.headers.get("Authorization") != AUTHORIZATION:
            return error(20003, 401)
        if self.answers_all:
            return self.answers_all
        path = request.path.removeprefix(ROOT)
        if path in self.files:
            return self.files[path].pop(0) if len(self.files[path]) > 1 else self.files[path][0]
        if path == ".json":
            return Response({"sid": ACCOUNT, "type": self.account_type})
        if path == "/Messages.json":
            return self._send(request.form) if request.method == "POST" else self._list(request.query)
        if listed := re.fullmatch(r"/Messages/(\w+)/Media.json", path):
            (record,) = (record for record in self.records if record.sid == listed[1])
            media = [{"sid": sid("ME"), "uri": f"{uri}.json", "content_type": kind} for uri, kind in record.media]
            return Response({"media_list": media, "next_page_uri": None})
        if fetched := re.fullmatch(r"/Messages/(\w+).json", path):
            return Response(next(record for record in self.records if record.sid == fetched[1]).as_json())
        if path == "/v1/Content" and self.makes_content:
            if self.on_content:
                self.on_content()
            content = {**request.json, "sid": sid("HX")}
            self.contents[content["sid"]] = content
            return Response(content, 201)
        if submitted := re.fullmatch(r"/v1/Content/(\w+)/ApprovalRequests/whatsapp", path):
            return self._submit(self.contents[submitted[1]], request.json)
        if request.method == "DELETE" and self.contents.pop(path.removeprefix("/v1/Content/"), None):
            return Response(b"", 204)
        if path == "/v1/ContentAndApprovals":
            return Response(
                {"contents": list(self.contents.values()), "meta": {"key": "contents", "next_page_url": None}}
            )
        if path == "/v2/Channels/Senders":
            senders = [{"sid": sid("XE"), "sender_id": SENDER, "status": "ONLINE"}]
            return Response({"senders": senders, "meta": {"key": "senders", "next_page_url": None}})
        if path == "/v2/Indicators/Typing.json":
            self.typing.append(request.form["messageId"])
            return Response({"success": True})
        return error(20404, 404)

    def _list(self, query):
        if not self.lists:
            return Response(b"Service Unavailable", 503)
        rows = [
            r for r in self.records[::-1] if r.to == query.get("To", r.to) and r.sender == query.get("From", r.sender)
        ]
        if "DateSent>" in query:  # it works in whole days, and a queued message has no such date
            rows = [r for r in rows if r.sender != SENDER and f"{r.date:%Y-%m-%d}" >= query["DateSent>"][:10]]
        start = int(query.get("Start", 0))
        end = start + self.page_size
        following = f"{ROOT}/Messages.json?{urlencode({**query, 'Start': end})}" if end < len(rows) else None
        return Response({"messages": [row.as_json() for row in rows[start:end]], "next_page_uri": following})

    def _send(self, form):
        try:
            record = self._checked(form)
        except Refusal as refusal:
            self.refused.append(refusal.args)
            return error(refusal.args[0])
        fault = self.faults.pop(0) if self.faults else None
        if callable(fault):
            fault = fault()
        if isinstance(fault, Response):
            return fault
        if fault != DROP:
            self.records.append(record)
            if self.on_send:
                self.on_send(record)
        if fault in (DROP, ACCEPT_AND_DROP):
            raise DropLine
        return Response(b"Oops", 500) if fault else Response(record.as_json(), 201)

    def _checked(self, form):
        record = Record(form["To"], form.get("Body", ""), form=form)
        _require(re.fullmatch(r"whatsapp:(\+[0-9]{8,15}|[A-Z]{2}\.[\w.]+)", record.to), 21211, "To")
        _require(form["From"] == SENDER, 63007, "From")
        if "ContentSid" in form:
            self._render(record, form)
        _require(record.text.strip() or "MediaUrl" in form, 21602, "empty")
        _require(units(record.text) <= 1600, 21617, "too long")
        return record

    def _render(self, record, form):
        _require(form["ContentSid"] in self.contents and "Body" not in form, 21655, "ContentSid")
        values = json.loads(form["ContentVariables"])
        _require(all(value and not re.search(r"\n|\t| {5}", value) for value in values.values()), 21656, "a variable")
        ((kind, content),) = self.contents[form["ContentSid"]]["types"].items()
        _require(set(re.findall(r"\{\{(\w+)", json.dumps(content))) <= set(values), 21656, "a missing variable")

        def filled(text):
            return re.sub(r"\{\{(\w+)\}\}", lambda slot: values[slot[1]], text)

        record.text, record.is_list = filled(content["body"]), kind == "twilio/list-picker"
        rows = content.get("actions", []) + content.get("items", [])
        record.options = [(filled(row["id"]), filled(row.get("title") or row["item"])) for row in rows]
        titles = [title for _, title in record.options]
        count, length = (10, 24) if record.is_list else (3, 20)
        _require(len(set(titles)) == len(titles) <= count and units(record.text) <= 1024, 21656, "options")
        _require(all(units(title) <= length for title in titles), 21656, "a title")


def units(text):
    return len(text.encode("utf-16-le")) // 2


def _require(condition, code, what):
    if not condition:
        raise Refusal(code, what)
