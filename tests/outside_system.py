"""A business's own system, and the tools that many tests define on it."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.fakes.http import DropLine, Sink

SECRET = "Bearer s3cr3t/t0ken-of-the-diary"
PARCEL = {
    "name": "parcel_status",
    "description": "Where a parcel is.",
    "path": "/customers/{client.phone}/parcels/{code}",
    "parameters": {"code": {"type": "string"}},
}
BOOK = {
    "name": "book_slot",
    "description": "Books a time.",
    "method": "POST",
    "path": "/bookings",
    "parameters": {"start": {"type": "string"}},
    "fixed": {"phone": "{client.phone}"},
    "confirm": "¿Reservo el turno de {start}?",
}


def drop(_request):
    raise DropLine


class System(Sink):
    """A response may be a function of the request."""

    def will(self, *responses):
        self.responses = list(responses)

    def respond(self, request):
        response = super().respond(request)
        return response(request) if callable(response) else response


def tick(owner, connection, *labels, document=None):
    """On the page of what is offered. With no `document`, that is an MCP server's tools."""
    path = f"/admin/connections/connection/{connection.pk}/offered/"
    page = owner.post(path, {"file": SimpleUploadedFile("openapi.yml", document)}) if document else owner.get(path)
    boxes = {offer.label: signed for offer, _is_added, signed in page.context["rows"]}
    return owner.post(path, {"add": "", "tool": [boxes[label] for label in labels]}, follow=True)


def row_of(form, parameter):
    """The prefix of a parameter's inputs, on a tool's page."""
    return next(
        name.removesuffix("name") for name, value in form.values.items() if "-" in name and value == [parameter]
    )
