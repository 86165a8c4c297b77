"""Every change to a document goes through here, so history and search stay in step."""

from pathlib import PurePath

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify

from common.text import clean
from knowledge import index, passages
from knowledge.formats import readers
from knowledge.models import Document, DocumentVersion

LONGEST_NAME = 255
LONGEST_SLUG = 80


@transaction.atomic
def save(document: Document, *, user: User | None = None) -> Document:
    index.touch()
    document.body = clean(document.body).strip()
    document.name = document.name or _free_name(document.title)
    document.save()
    if document.versions.values_list("body", flat=True).first() != document.body:
        document.versions.create(body=document.body, author=user)
    index.rebuild(document)
    return document


@transaction.atomic
def roll_back(version: DocumentVersion, *, user: User) -> Document:
    """Its text becomes the newest version. A document that would be published with no answer in it is unpublished."""
    index.touch()
    document = Document.objects.get(pk=version.document_id)
    document.body = version.body
    document.published = document.published and not document.has_placeholder
    return save(document, user=user)


def name_of(file_name: str) -> str:
    """Returns the name of the document that a file replaces."""
    return clean(PurePath(file_name).name)[-LONGEST_NAME:]


def import_file(name: str, data: bytes, *, user: User | None = None, sample: bool = False) -> Document:
    """Raises UnreadableFile, and then the document of that name stays as it was."""
    return import_text(name_of(name), readers.read(name, data).text, user=user, sample=sample)


@transaction.atomic
def import_text(name: str, body: str, *, title: str = "", user: User | None = None, sample: bool = False) -> Document:
    """Makes the document of that name, or replaces its text. `title` is used if the text opens with none."""
    index.touch()  # first, so that two imports of one name cannot both create it
    document = Document.objects.filter(name=name).first() or Document(name=name)
    title_given_by_staff = document.title if document.title != document.imported_title else ""
    document.imported_title = passages.title_of(body) or title[:LONGEST_NAME] or _title_from(name)
    document.title = title_given_by_staff or document.imported_title
    document.sample = sample or (document.sample and document.body == clean(body).strip())
    document.body = body
    return save(document, user=user)


@transaction.atomic
def delete(document: Document) -> None:
    index.remove(document)
    document.delete()


def _title_from(file_name: str) -> str:
    return PurePath(file_name).stem.replace("_", " ")


def _free_name(title: str) -> str:
    stem = slugify(title)[:LONGEST_SLUG] or "document"
    taken = set(Document.objects.filter(name__startswith=stem).values_list("name", flat=True))
    name = f"{stem}.md"
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}.md"
    return name
