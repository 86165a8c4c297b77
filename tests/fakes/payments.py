"""Stripe's Checkout Sessions and Mercado Pago's Orders, each with its way of signing a webhook."""

import hashlib
import hmac
import json
import time
import uuid
from decimal import Decimal

from tests.fakes.http import Response, StandIn

KEY, SECRET = "test-payments-key", "test-webhook-secret"


def _digest(secret, text):
    return hmac.new(secret.encode(), text.encode(), hashlib.sha256).hexdigest()


class Gateway(StandIn):
    def reset(self):
        self.by_key, self.down, self.disputes = {}, False, []

    @property
    def latest(self):
        return list(self.by_key.values())[-1]

    def respond(self, request):
        if self.down:
            return self.error(503, "Try later")
        if request.headers.get("Authorization") != f"Bearer {KEY}":
            return self.error(401, "Invalid key")
        if request.method == "GET" and request.path == self.harmless_path:
            return Response({"object": "list", "data": []})
        if request.path == "/v1/disputes":
            found = [one for one in self.disputes if one["payment_intent"] == request.query["payment_intent"]]
            return Response({"object": "list", "data": found})
        if request.method == "POST" and request.path.endswith(self.closing_path):
            made = next(made for made in self.by_key.values() if made["id"] in request.path)
            if made["status"] != self.open_status:
                return self.error(400, "It is not open")
            made["status"] = self.closed_status
            return Response(made)
        if request.method == "POST":
            assert request.path == self.path
            if problem := self.problem_with(request):
                return self.error(400, problem)
            return Response(
                self.by_key.setdefault(request.headers[self.key_header], self.create(request)), self.created
            )
        made = next(made for made in self.by_key.values() if request.path == f"{self.path}/{made['id']}")
        if "payment_intent" in made and request.query.get("expand[0]") != "payment_intent.latest_charge":
            return Response({**made, "payment_intent": made["payment_intent"]["id"]})
        return Response(made)


class Stripe(Gateway):
    name, path, key_header, created = "stripe", "/v1/checkout/sessions", "Idempotency-Key", 200
    closing_path, open_status, closed_status = "/expire", "open", "expired"
    harmless_path = path

    def error(self, status, message):
        return Response({"error": {"message": message}}, status)

    def problem_with(self, request):
        amount = int(request.form["line_items[0][price_data][unit_amount]"])
        if amount < 50_000:  # about US$0.50 in the tests' pesos
            return "The total amount must convert to at least 50 cents."
        return "The total amount must be no more than $999,999.99." if amount >= 10**8 else ""

    def configure(self, settings):
        settings.STRIPE_SECRET_KEY, settings.STRIPE_WEBHOOK_SECRET, settings.STRIPE_API_BASE_URL = KEY, SECRET, self.url

    def create(self, request):
        form, name = request.form, f"cs_test_{uuid.uuid4().hex}"
        assert form["mode"] == "payment"
        return {
            "id": name,
            "object": "checkout.session",
            "url": f"https://checkout.example/{name}",
            "status": "open",
            "payment_status": "unpaid",
            "client_reference_id": form["client_reference_id"],
            "amount_total": int(form["line_items[0][price_data][unit_amount]"]) * int(form["line_items[0][quantity]"]),
            "currency": form["line_items[0][price_data][currency]"],
        }

    @property
    def amount(self):
        return Decimal(self.latest["amount_total"]) / 100

    def pay(self, wrong=None):
        changes = {
            "amount": {"amount_total": 1},
            "currency": {"currency": "usd"},
            "reference": {"client_reference_id": "x"},
        }
        self.latest.update(status="complete", payment_status="paid", **changes.get(wrong, {}))
        intent = f"pi_{uuid.uuid4().hex}"
        charge = {"id": "ch_1", "object": "charge", "payment_intent": intent, "amount_refunded": 0}
        self.latest["payment_intent"] = {"id": intent, "object": "payment_intent", "latest_charge": charge}

    def refund(self, amount):
        self.latest["payment_intent"]["latest_charge"]["amount_refunded"] += int(amount * 100)

    def dispute(self, amount, status):
        intent = self.latest["payment_intent"]
        intent["latest_charge"]["disputed"] = True
        fields = {"amount": int(amount * 100), "status": status, "payment_intent": intent["id"]}
        self.disputes = [{"id": "du_1", "object": "dispute", **fields}]

    def half_pay(self):
        self.latest.update(status="complete")

    def expire(self):
        self.latest.update(status="expired")

    def notify(self, client, secret=SECRET, event="completed"):
        kind, claimed = f"checkout.session.{event}", {**self.latest, "payment_status": "paid"}
        if event == "refunded":
            kind, claimed = "charge.refunded", self.latest["payment_intent"]["latest_charge"]
        elif event.startswith("dispute."):
            kind, claimed = f"charge.{event}", self.disputes[0]
        body = json.dumps({"id": "evt_1", "object": "event", "type": kind, "data": {"object": claimed}})
        now = int(time.time())
        headers = {"Stripe-Signature": f"t={now},v1={_digest(secret, f'{now}.{body}')}"}
        return client.post("/webhook/stripe", body, "application/json", headers=headers).status_code


class MercadoPago(Gateway):
    name, path, key_header, created = "mercadopago", "/v1/orders", "X-Idempotency-Key", 201
    closing_path, open_status, closed_status = "/cancel", "created", "canceled"
    harmless_path = "/users/me"

    def reset(self):
        super().reset()
        self.currency = "ARS"  # of the seller's account

    def error(self, status, message):
        return Response({"errors": [{"code": "refused", "message": message}]}, status)

    def problem_with(self, request):
        known = {"type", "processing_mode", "external_reference", "total_amount", "items", "config", "expiration_time"}
        return "Properties not supported" if set(request.json) - known else ""

    def configure(self, settings):
        settings.MERCADOPAGO_ACCESS_TOKEN, settings.MERCADOPAGO_WEBHOOK_SECRET = KEY, SECRET
        settings.MERCADOPAGO_API_BASE_URL = self.url

    def create(self, request):
        body, name = request.json, f"ORD{uuid.uuid4().hex.upper()}"
        assert (body["type"], body["processing_mode"]) == ("online", "manual")
        assert Decimal(body["total_amount"]) == sum(
            Decimal(item["unit_price"]) * item["quantity"] for item in body["items"]
        )
        return {
            **body,
            "currency": self.currency,
            "id": name,
            "checkout_url": f"https://checkout.example/{name}",
            "status": "created",
        }

    @property
    def amount(self):
        return Decimal(self.latest["total_amount"])

    def pay(self, wrong=None):
        changes = {
            "amount": {"total_amount": "1.00"},
            "currency": {"currency": "BRL"},
            "reference": {"external_reference": "x"},
        }
        self.latest.update(status="processed", status_detail="accredited", **changes.get(wrong, {}))

    def half_pay(self):
        self.latest.update(status="action_required", status_detail="waiting_payment")

    def refund(self, amount):
        refunds = self.latest.setdefault("transactions", {"refunds": []})["refunds"]
        refunds.append({"amount": str(amount), "status": "processed"})
        is_whole = sum(Decimal(refund["amount"]) for refund in refunds) == self.amount
        self.latest.update(status_detail="refunded" if is_whole else "partially_refunded")

    def expire(self):
        self.latest.update(status="canceled")

    def notify(self, client, secret=SECRET, event="processed"):
        name, now = self.latest["id"], int(time.time() * 1000)
        headers = {
            "X-Request-Id": "r1",
            "X-Signature": f"ts={now},v1={_digest(secret, f'id:{name.lower()};request-id:r1;ts:{now};')}",
        }
        body = {"type": "order", "action": f"order.{event}", "data": {"id": name}}
        return client.post(
            f"/webhook/mercadopago?data.id={name}", body, "application/json", headers=headers
        ).status_code
