import io
from datetime import timedelta
from urllib.parse import urlsplit

import pdfplumber
import pytest
import time_machine
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from commerce.catalogue import price_list
from commerce.models import Product
from conversations.clients import privacy
from conversations.models import Alert
from knowledge import documents
from tests.buyers import Buyer
from tests.files import pdf, picture


def fetched(record):
    """As Twilio fetches a message's file."""
    response = Client().get(urlsplit(record.form["MediaUrl"]).path)
    return response["Content-Type"], b"".join(response.streaming_content)


def text_of(record):
    with pdfplumber.open(io.BytesIO(fetched(record)[1])) as document:
        return "\n".join(page.extract_text() for page in document.pages)


def upload_photo(owner, content, **more):
    product = Product.objects.get(sku="PAN")
    form = {"sku": "PAN", "name": product.name, "price": "5400", "active": "on", **more}
    form |= {"prices-TOTAL_FORMS": 0, "prices-INITIAL_FORMS": 0}
    if content:
        form["photo"] = SimpleUploadedFile("foto.html", content)
    return owner.post(f"/admin/commerce/product/{product.pk}/change/", form)


def test_an_uploaded_photo_is_sent_with_its_price_and_outlives_the_client(buyer, claude, owner):
    assert "JPEG or a PNG" in upload_photo(owner, pdf()).text
    upload_photo(owner, picture())
    buyer.call("send_product_photo", sku="pan")
    assert (buyer.texts, fetched(buyer.received[0]), len(claude.seen)) == (
        ["Pan dulce: $ 5.400"],
        ("image/png", picture()),
        1,
    )
    privacy.erase(buyer.conversation.client)
    assert Product.objects.get(sku="PAN").photo.read() == picture()
    upload_photo(owner, None, remove_photo="on")
    assert not Product.objects.get(sku="PAN").has_photo


def test_a_photo_on_the_web_is_sent_by_its_address_and_a_missing_one_is_said_so(buyer):
    assert "no photo" in buyer.refused("send_product_photo", sku="PAN")["message"]
    Product.objects.update(photo_url="https://tienda.example/pan.jpg")
    buyer.call("send_product_photo", sku="PAN")
    assert buyer.received[-1].form["MediaUrl"] == "https://tienda.example/pan.jpg"


def test_the_price_list_has_this_clients_prices_whole_or_by_section(buyer, twilio, claude):
    Product.objects.filter(sku="COCA").update(name="Gaseosa 可乐 ñ € Żubrówka ğ ₲ Ж 🥤", stock=0)
    Product.objects.filter(sku="FERNET").update(active=False)
    marta = Buyer(twilio, claude, "whatsapp:+5491133330004")
    buyer.call("send_price_list")
    marta.call("send_price_list", section="fiambres")
    whole, hers = text_of(buyer.received[-1]), text_of(marta.received[-1])
    assert "Jamón cocido · Doña Rita · kg $ 14.800" in whole
    [alert] = Alert.objects.filter(title__contains="PDF")
    assert "可乐" in alert.body
    assert ("□□ ñ € Żubrówka ğ ₲ Ж" in whole, "sin stock" in whole, "Fernet" in whole) == (True, True, False)
    assert ("$ 13.020" in hers, "Malbec" in hers) == (True, False)
    assert "Vinos" in buyer.refused("send_price_list", section="ferretería")["sections"]


def test_a_list_is_made_once_and_deleted_after_a_month(buyer):
    for _ in range(2):
        buyer.call("send_price_list")
    [name] = set(buyer.conversation.messages.filter(kind="media").values_list("attachments__file", flat=True))
    with time_machine.travel(default_storage.get_modified_time(name) + timedelta(days=29)):
        price_list.delete_old()
        assert default_storage.exists(name)
        with time_machine.travel(timezone.now() + timedelta(days=2)):
            price_list.delete_old()
    assert not default_storage.exists(name)


@pytest.mark.parametrize("group", ["Editors", "Owners"])
def test_a_file_attached_to_a_document_is_listed_and_sent(buyer, claude, member, signed_in, group):
    document = documents.import_file("carta.md", b"# Carta\nPicadas.")
    staff = signed_in(member(group))
    form = {"title": "Carta", "body": "Picadas.", "name": "carta.md", "published": "on"}
    form |= {"files-TOTAL_FORMS": 1, "files-INITIAL_FORMS": 0}
    address = f"/admin/knowledge/document/{document.pk}/change/"
    assert "WhatsApp takes" in staff.post(address, form | {"files-0-file": SimpleUploadedFile("a.pdf", b"<html>")}).text
    staff.post(address, form | {"files-0-file": SimpleUploadedFile("Carta de otoño.pdf", pdf())})
    assert "Carta de otoño.pdf" in staff.get(address).text
    buyer.call("send_document_file", document="carta.md")
    assert ("Carta de otoño.pdf" in claude.last.static, fetched(buyer.received[-1])) == (
        True,
        ("application/pdf", pdf()),
    )
