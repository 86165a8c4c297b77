"""The part of Easy!Appointments' REST API that docs/salon.md uses. It is as trusting as the real one."""

import re
from datetime import datetime, timedelta

import yaml

from tests.fakes.http import Response, StandIn

TOKEN = "a-long-random-token"
BASE = "/index.php/api/v1"
SERVICES = [{"id": 6, "name": "Corte", "duration": 30, "price": 9500, "currency": "ARS", "isPrivate": False}]
PROVIDERS = [{"id": 2, "firstName": "Lucía", "services": [6], "settings": {"caldavPassword": "lucia-secreta"}}]
HOURS = ["10:00", "10:30", "11:00"]


def _parameters(place, **types):
    return [
        {"name": name, "in": place, "schema": {"type": kind}} | ({"required": True} if place == "path" else {})
        for name, kind in types.items()
    ]


def openapi():
    """With the real file's paths, names and types, and like it with no operation ids and nothing required."""
    listing = _parameters("query", page="integer", length="integer", sort="string", q="string", fields="string")
    listing += _parameters("query", **{"with": "string"})
    ids = {"serviceId": "integer", "providerId": "integer"}
    filters = _parameters("query", aggregates="string", date="string", till="string", **ids, customerId="integer")
    texts = dict.fromkeys(["start", "end", "location", "color", "status", "notes"], "string")
    payload = {name: {"type": kind} for name, kind in (texts | ids | {"customerId": "integer"}).items()}
    body = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/AppointmentPayload"}}}}
    one = _parameters("path", appointmentId="integer")
    paths = {
        "/availabilities": {"get": {"parameters": _parameters("query", **ids, date="string")}},
        "/appointments": {"get": {"parameters": listing + filters}, "post": {"requestBody": body}},
        "/appointments/{appointmentId}": {
            "get": {"parameters": one},
            "put": {"parameters": one, "requestBody": body},
            "delete": {"parameters": one},
        },
        **{path: {"get": {"parameters": listing}} for path in ("/customers", "/services", "/providers")},
    }
    components = {"schemas": {"AppointmentPayload": {"type": "object", "properties": payload}}}
    return yaml.safe_dump({"openapi": "3.0.3", "paths": paths, "components": components}).encode()


class EasyAppointments(StandIn):
    def reset(self):
        self.appointments = {}
        self.last_id = 17

    def add(self, **appointment):
        start = datetime.fromisoformat(appointment["start"])
        self.last_id += 1
        defaults = {"id": self.last_id, "end": str(start + timedelta(minutes=30)), "status": "", "hash": "manage-me"}
        self.appointments[self.last_id] = defaults | appointment
        return self.appointments[self.last_id]

    def respond(self, request):
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return Response(b"You are not authorized to use the API.", 401)
        try:
            return self._route(request, *re.fullmatch(rf"{BASE}/(\w+)/?(\d*)", request.path).groups())
        except (KeyError, ValueError) as error:
            return Response({"success": False, "message": str(error)}, 500)

    def _route(self, request, resource, number):
        if resource in ("services", "providers"):
            return Response(SERVICES if resource == "services" else PROVIDERS)
        if resource == "availabilities":
            taken = [one["start"] for one in self.appointments.values()]
            return Response([hour for hour in HOURS if f"{request.query['date']} {hour}:00" not in taken])
        if request.method == "GET":
            return Response(self._listed(request.query))
        if request.method == "POST":
            given = request.json
            return Response(
                self.add(**{name: given[name] for name in ("start", "customerId", "serviceId", "providerId")}), 201
            )
        if int(number) not in self.appointments:
            return Response(b"", 404)
        if request.method == "DELETE":
            del self.appointments[int(number)]
            return Response(b"", 204)
        changed = self.appointments[int(number)] | request.json
        if changed["end"] <= changed["start"]:
            raise ValueError("The appointment is too short.")
        self.appointments[int(number)] = changed
        return Response(changed)

    def _listed(self, query):
        found = list(self.appointments.values())
        if not query.get("q"):
            found = [one for one in found if one["start"].startswith(query.get("date", ""))]
            found = [one for one in found if query.get("customerId", "") in ("", "0", str(one["customerId"]))]
        return found[: int(query.get("length", 20))]
