"""Meta's Cloud API for one number, with the limits of the real one. It also writes the updates that Meta would post."""

import hashlib
import hmac
import itertools
import json
import re
import time
import uuid
from email import message_from_bytes
from urllib.parse import urlencode

from tests.fakes.http import DropLine, Response, StandIn
from tests.fakes.twilio import ACCEPT_AND_DROP, DROP, Record, units

TOKEN, SECRET, VERIFY = "test-meta-token", "test-meta-app-secret", "test-meta-verify"
NUMBER, ACCOUNT, APP = "1099887766554", "2011223344556", "3055443322110"
FIELDS = ["messages", "user_preferences", "message_template_status_update", "template_category_update"]
UPLOADED_TYPES = ("image/jpeg", "image/png", "audio/ogg", "audio/mpeg", "video/mp4", "application/pdf")
_ids = itertools.count(7_000_000_000)


def wamid():
    return f"wamid.{uuid.uuid4().hex}"


def error(code, status=400, message="Refused by the stand-in", **more):
    return Response({"error": {"code": code, "message": message, "type": "OAuthException", **more}}, status)


def change(field="messages", number=NUMBER, **value):
    return {
        "field": field,
        "value": {"messaging_product": "whatsapp", "metadata": {"phone_number_id": number}, **value},
    }


def message(address, text="", /, *, name="Ana", **content):
    """The change that brings a customer's message. `content` adds to its fields, or replaces them."""
    who = address.removeprefix("whatsapp:").lstrip("+")
    sender, contact = ({"from": who}, {"wa_id": who}) if who.isdigit() else ({"from_user_id": who}, {"user_id": who})
    fields = {"id": wamid(), "timestamp": str(int(time.time())), **sender}
    fields |= content if "type" in content else {"type": "text", "text": {"body": text}, **content}
    return change(contacts=[{"profile": {"name": name}, **contact}], messages=[fields])


def tap(record, position=0):
    """The content of a tap on one of a message's options."""
    option, title = record.options[position]
    kind = "list_reply" if record.is_list else "button_reply"
    reply = {"type": kind, kind: {"id": option, "title": title}}
    return {"type": "interactive", "interactive": reply, "context": {"id": record.sid}}


def status(record, name, code=None):
    report = {"id": record.sid, "status": name, "timestamp": str(int(time.time()))}
    report["biz_opaque_callback_data"] = record.form["biz_opaque_callback_data"]
    return change(statuses=[report | ({"errors": [{"code": code, "title": "Failed"}]} if code else {})])


def batch(*changes):
    return json.dumps({"object": "whatsapp_business_account", "entry": [{"id": ACCOUNT, "changes": changes}]}).encode()


def signature(body, secret=SECRET):
    return {"X-Hub-Signature-256": "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()}


class Refusal(Exception):
    pass


class Meta(StandIn):
    name = "Meta"
    busy, limit_reached = error(130429), 131048

    def reset(self):
        self.records, self.faults, self.refused, self.receipts = [], [], [], []
        self.templates, self.files, self.uploads = {}, {}, {}
        self.answers_all, self.on_send, self.page_size = None, None, 2
        self.is_subscribed, self.token_expires_at, self.health = False, 0, {"can_send_message": "AVAILABLE"}
        self.callback_url, self.fields = None, FIELDS

    @property
    def environment(self):
        return {
            "META_ACCESS_TOKEN": TOKEN,
            "META_APP_SECRET": SECRET,
            "META_VERIFY_TOKEN": VERIFY,
            "META_PHONE_NUMBER_ID": NUMBER,
            "META_ACCOUNT_ID": ACCOUNT,
            "META_API_BASE_URL": self.url,
        }

    def to(self, address):
        return [record for record in self.records if record.to == address]

    def deliver(self, server, address, text, *, message_id=None, tapping=None):
        content = tap(tapping) if tapping else {}
        return self.post(server, message(address, text, id=message_id or wamid(), **content))

    def report(self, server, record, name, code=None):
        return self.post(server, status(record, name, code))

    def post(self, server, *changes):
        body = batch(*changes)
        return server.post("/webhook/meta", body, {"Content-Type": "application/json", **signature(body)})

    def add_file(self, content, content_type):
        """Returns the object that a message with this file has."""
        media_id = str(next(_ids))
        self.files[media_id] = content
        return {"id": media_id, "mime_type": content_type, "url": f"{self.url}/expired"}

    def add_template(self, name, body, *parts, status="APPROVED", category="MARKETING"):
        template = {"name": name, "language": "es", "status": status, "category": category, "rejected_reason": "NONE"}
        template |= {"id": str(next(_ids)), "components": [{"type": "BODY", "text": body}, *parts]}
        self.templates[template["id"]] = template
        return template

    def respond(self, request):
        path = re.sub(r"^/v\d+\.0/", "", request.path)
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if path == f"{APP}/subscriptions" and token == f"{APP}|{SECRET}":
            return Response({"data": [self._subscription()] if self.callback_url else []})
        if token != TOKEN:
            return error(190, 401, f"Malformed access token {token}")
        if self.answers_all:
            return self.answers_all
        proof = hmac.new(SECRET.encode(), TOKEN.encode(), hashlib.sha256).hexdigest()
        if request.query.get("appsecret_proof", proof) != proof:
            return error(100, message="Invalid appsecret_proof provided in the API argument")
        try:
            return self._route(request.method, path, request)
        except Refusal as refusal:
            self.refused.append(refusal.args)
            return error(refusal.args[0])

    def _route(self, method, path, request):
        if (method, path) == ("POST", f"{NUMBER}/messages"):
            return self._send(request.json)
        if (method, path) == ("POST", f"{NUMBER}/media"):
            return self._upload(request)
        if path in self.files:
            return Response({"id": path, "url": f"{self.url}/file/{path}"})
        if path.removeprefix("/file/") in self.files:
            return Response(self.files[path.removeprefix("/file/")])
        if path == NUMBER:
            number = {"id": NUMBER, "display_phone_number": "+54 9 11 5555-0100", "verified_name": "La Tienda"}
            return Response(number | {"health_status": self.health})
        if path == "debug_token":
            return Response({"data": {"app_id": APP, "is_valid": True, "expires_at": self.token_expires_at}})
        if path == f"{ACCOUNT}/subscribed_apps" and method == "POST":
            self.is_subscribed = True
            return Response({"success": True})
        if path == f"{ACCOUNT}/subscribed_apps":
            return Response({"data": [{"whatsapp_business_api_data": {"id": APP}}] if self.is_subscribed else []})
        if path == f"{ACCOUNT}/message_templates":
            return {"GET": self._list, "POST": self._create, "DELETE": self._delete}[method](request)
        return error(100, message=f"Object with ID '{path.partition('/')[0]}' does not exist")

    def _subscription(self):
        fields = [{"name": name, "version": "v26.0"} for name in self.fields]
        return {"object": "whatsapp_business_account", "callback_url": self.callback_url, "fields": fields}

    def _upload(self, request):
        form = message_from_bytes(f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode() + request.body)
        parts = {part.get_param("name", header="Content-Disposition"): part for part in form.get_payload()}
        _require(parts["messaging_product"].get_payload() == "whatsapp", 100, "messaging_product")
        _require(parts["file"].get_content_type() in UPLOADED_TYPES, 100, "the file's type")
        media_id = str(next(_ids))
        self.uploads[media_id] = parts["file"].get_payload(decode=True)
        return Response({"id": media_id})

    def _list(self, request):
        start = int(request.query.get("after", 0))
        end = start + self.page_size
        following = f"https://graph.facebook.com{request.path}?{urlencode({**request.query, 'after': end})}"
        paging = {"cursors": {"after": end}, **({"next": following} if end < len(self.templates) else {})}
        return Response({"data": list(self.templates.values())[start:end], "paging": paging})

    def _create(self, request):
        asked = request.json
        if any((one["name"], one["language"]) == (asked["name"], asked["language"]) for one in self.templates.values()):
            return error(100, message="Invalid parameter", error_user_msg="There is already content in this language.")
        body = asked["components"][0]
        samples = body.get("example", {"body_text": [[]]})["body_text"][0]
        _require(len(samples) == len(set(re.findall(r"\{\{\d+\}\}", body["text"]))), 100, "samples")
        _require(
            re.fullmatch("[a-z0-9_]+", asked["name"]) and asked["category"] in ("UTILITY", "MARKETING"), 100, "name"
        )
        template = {**asked, "id": str(next(_ids)), "status": "PENDING"}
        self.templates[template["id"]] = template
        return Response({name: template[name] for name in ("id", "status", "category")})

    def _delete(self, request):
        _require(self.templates.pop(request.query["hsm_id"])["name"] == request.query["name"], 100, "name")
        return Response({"success": True})

    def _send(self, body):
        _require(body.get("messaging_product") == "whatsapp", 100, "messaging_product")
        if body.get("status") == "read":
            self.receipts.append(body)
            return Response({"success": True})
        record = self._checked(body)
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
        return Response(b"Oops", 500) if fault else Response({"messages": [{"id": record.sid}]})

    def _checked(self, body):
        is_a_phone = re.fullmatch(r"\+[0-9]{8,15}", body.get("to", ""))
        _require(is_a_phone or re.fullmatch(r"[A-Z]{2}\.[\w.]+", body.get("recipient", "")), 131009, "to")
        record = Record(f"whatsapp:{body.get('to') or body['recipient']}", "", form=body, sid=wamid())
        kind = body["type"]
        content = body[kind]
        if kind == "interactive":
            _render_interactive(record, content)
        elif kind == "template":
            self._render_template(record, content)
        elif kind == "text":
            record.text = content["body"]
            _require(0 < units(record.text) <= 4096, 131009, "text")
        else:
            _require("link" in content or content["id"] in self.uploads, 131009, "file")
            _require(kind != "audio" or "caption" not in content, 100, "a caption under audio")
            record.text = content.get("caption", "")
        return record

    def _render_template(self, record, sent):
        wanted = (sent["name"], sent["language"]["code"], "APPROVED")
        found = [one for one in self.templates.values() if (one["name"], one["language"], one["status"]) == wanted]
        _require(found, 132001, "no such template")
        given = {part["type"].upper(): part["parameters"] for part in sent["components"]}
        for part in found[0]["components"]:
            if part["type"] in ("HEADER", "BODY") and "text" in part:
                parameters = given.get(part["type"], [])
                values = {one.get("parameter_name", str(at)): one["text"] for at, one in enumerate(parameters, 1)}
                _require(set(values) == set(re.findall(r"\{\{(\w+)\}\}", part["text"])), 132000, "variables")
                _require(not any(re.search(r"\n|\t| {5}", value) for value in values.values()), 132018, "a variable")
                if part["type"] == "BODY":
                    record.text = re.sub(r"\{\{(\w+)\}\}", lambda slot, values=values: values[slot[1]], part["text"])


def _render_interactive(record, content):
    record.text, action, record.is_list = content["body"]["text"], content["action"], content["type"] == "list"
    rows = [row for section in action.get("sections", []) for row in section["rows"]]
    rows += [button["reply"] for button in action.get("buttons", [])]
    record.options = [(row["id"], row["title"]) for row in rows]
    labels = [action.get("button", ""), action.get("parameters", {}).get("display_text", "")]
    count, length = (10, 24) if record.is_list else (3, 20)
    _require(
        0 < units(record.text) <= 1024 and all(units(label) <= 20 for label in labels), 131009, "a body or a label"
    )
    _require(len(rows) <= count and all(units(row["title"]) <= length for row in rows), 131009, "options")


def _require(condition, code, what):
    if not condition:
        raise Refusal(code, what)
