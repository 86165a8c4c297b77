"""Every change to a document goes through here, so history and search stay in step."""

from pathlib import PurePath

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify

from common.text import clean
from knowledge import index, passages, readers
from knowledge.models import Document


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


def import_file(name: str, data: bytes, *, user: User | None = None, sample: bool = False) -> Document:
    """Raises UnreadableFile, and then the document of that name stays as it was."""
    name = clean(PurePath(name).name)[-255:]
    body = readers.to_markdown(name, data)
    with transaction.atomic():
        index.touch()
        document = Document.objects.filter(name=name).first() or Document(name=name)
        given_by_staff = document.title != passages.title_of(document.body) and document.title
        document.title = passages.title_of(body) or given_by_staff or PurePath(name).stem.replace("_", " ")
        document.body, document.sample = body, sample
        return save(document, user=user)


@transaction.atomic
def delete(document: Document) -> None:
    index.remove(document)
    document.delete()


def _free_name(title: str) -> str:
    stem = slugify(title)[:80] or "document"
    taken = set(Document.objects.filter(name__startswith=stem).values_list("name", flat=True))
    names = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)
