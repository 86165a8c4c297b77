"""The page on which an owner ticks the operations of an OpenAPI document, or the tools of an MCP server."""

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from pydantic import TypeAdapter

from common import audit
from common.addresses import validate_url
from common.editing.mixins import PlainFileInput
from common.permissions import require_user
from common.reading import files
from common.reading.files import UnreadableFile
from connections.calls import calling
from connections.calls.answers import Fault
from connections.definitions import offered, openapi, rules, saving
from connections.definitions.offered import Offered
from connections.models import Connection
from skills_app import registry

AS_JSON = TypeAdapter(Offered)


class DocumentForm(forms.Form):
    file = forms.FileField(label=_("The OpenAPI document, in JSON or YAML"), required=False, widget=PlainFileInput)
    url = forms.CharField(
        label=_("Or its address"),
        required=False,
        validators=[validate_url],
        widget=forms.TextInput({"class": "m-input"}),
    )

    def clean(self) -> None:
        super().clean()
        if not self.errors and not any(self.cleaned_data.values()):
            raise forms.ValidationError(_("Choose a file, or give an address."))

    def read(self, connection: Connection) -> openapi.Api:
        """Raises UnreadableFile or Fault."""
        if upload := self.cleaned_data["file"]:
            return openapi.read(upload.read(files.MAX_MEGABYTES * files.MEGABYTE + 1))
        return openapi.read(calling.download(connection, self.cleaned_data["url"]))


def page(request: HttpRequest, pk: int) -> HttpResponse:
    """Each box carries its own operation, signed. So what is added is what was shown, and no document is stored."""
    user = require_user(request, "connections.add_connectiontool")
    connection = get_object_or_404(Connection.objects.prefetch_related("tools"), pk=pk)
    if "add" in request.POST:
        return _add_the_ticked(request, connection, user)
    form = DocumentForm(request.POST, request.FILES) if request.method == "POST" else DocumentForm()
    found, problem = openapi.Api([], []), ""
    try:
        if connection.is_mcp:
            found = openapi.Api([offered.of_mcp(one) for one in calling.list_tools(connection)], [])
        elif form.is_valid():
            found = form.read(connection)
    except UnreadableFile as error:
        problem = str(error)
    except Fault as fault:
        problem = _("It could not be read: %(cause)s.") % {"cause": fault}
    signer = _signer(connection)
    rows = [
        (one, saving.has(connection, one), signer.sign_object(AS_JSON.dump_python(one), compress=True))
        for one in found.operations
    ]
    context = {
        "title": _("Add tools to %(connection)s") % {"connection": connection},
        "connection": connection,
        "form": None if connection.is_mcp else form,
        "problem": problem,
        "rows": rows,
        "addresses": found.addresses,
    }
    return render(request, "connections/ticking.html", admin.site.each_context(request) | context)


@transaction.atomic
def _add_the_ticked(request: HttpRequest, connection: Connection, user: User) -> HttpResponse:
    """One that it already has is passed over, so a double click adds nothing."""
    connection = get_object_or_404(Connection.objects.select_for_update(), pk=connection.pk)
    try:
        unsigned = [_signer(connection).unsign_object(one) for one in request.POST.getlist("tool")]
    except signing.BadSignature:
        unsigned = []
    ticked = [AS_JSON.validate_python(registry.storable(one)) for one in unsigned]
    new = [one for one in ticked if not one.problem and not saving.has(connection, one)]
    if connection.tools.count() + len(new) > rules.MOST_TOOLS:
        messages.error(request, _("A connection may have at most %(most)s tools.") % {"most": rules.MOST_TOOLS})
    elif not ticked:
        messages.warning(request, _("Nothing was ticked."))
    else:
        for one in new:
            try:
                audit.record(user, saving.add_ticked(connection, one), _("Created"))
            except ValidationError as error:
                messages.error(request, f"{one.label}: {_('It cannot be used.')} {error.messages[0]}")
        messages.success(request, _("A ticked tool starts off. Open each one, check its parameters and switch it on."))
    return redirect("admin:connections_connection_change", connection.pk)


def _signer(connection: Connection) -> signing.Signer:
    return signing.Signer(salt=f"offered:{connection.pk}")
