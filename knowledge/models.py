import uuid

from django.conf import settings
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.db import models
from django.utils import translation
from django.utils.translation import gettext_lazy as _

MAX_CHARACTERS = 2_000_000
PLACEHOLDER = _("Write the answer here.")  # of a document that was drafted from a question


class Document(models.Model):
    """Change one through knowledge.documents, which keeps its history and its passages."""

    name = models.CharField(
        _("file name"), max_length=255, unique=True, help_text=_("Importing a file of this name replaces the text.")
    )
    title = models.CharField(_("title"), max_length=255)
    imported_title = models.CharField(max_length=255, blank=True, editable=False)  # any other is staff's own
    body = models.TextField(_("text"), validators=[MaxLengthValidator(MAX_CHARACTERS)])
    published = models.BooleanField(_("published"), default=True, help_text=_("The agent never sees a draft."))
    sample = models.BooleanField(default=False, editable=False)
    updated_at = models.DateTimeField(_("updated"), auto_now=True)

    class Meta:
        verbose_name = _("document")
        verbose_name_plural = _("documents")
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title

    def clean(self) -> None:
        if self.published and self.has_placeholder:
            problem = _("Put the answer in place of “%(placeholder)s” before you publish it.")
            raise ValidationError({"body": problem % {"placeholder": PLACEHOLDER}})

    @property
    def has_placeholder(self) -> bool:
        """In any language, because whoever drafted it may use admin in another."""
        for language, _name in settings.LANGUAGES:
            with translation.override(language):
                if str(PLACEHOLDER) in self.body:
                    return True
        return False


class DocumentVersion(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="versions")
    body = models.TextField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.document_id} at {self.created_at}"


def document_file_path(_file: "DocumentFile", _name: str) -> str:
    """Migration 0002 names this function."""
    return f"documents/{uuid.uuid4().hex}"


class DocumentFile(models.Model):
    """Something that the agent may send, such as a menu or a map."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="files")
    file = models.FileField(_("file"), upload_to=document_file_path)
    name = models.CharField(_("name"), max_length=200, editable=False)
    content_type = models.CharField(max_length=120, editable=False)

    class Meta:
        verbose_name = _("file")
        verbose_name_plural = _("files that the agent may send")
        default_permissions = ()  # whoever may change the document may change these
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class SynonymGroup(models.Model):
    words = models.CharField(
        _("words"), max_length=500, help_text=_("Separated by commas. A search for one finds the others.")
    )
    sample = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("synonym group")
        verbose_name_plural = _("synonyms")

    def __str__(self) -> str:
        return self.words


class Passage(models.Model):
    # No cascade: passages leave through knowledge.index, which also corrects the counts.
    document = models.ForeignKey(Document, models.DO_NOTHING, related_name="passages")
    heading = models.TextField()
    text = models.TextField()
    cut = models.BooleanField()  # its section goes on in another passage
    language = models.CharField(max_length=10)
    length = models.PositiveIntegerField()
    vector = SearchVectorField()

    class Meta:
        default_permissions = ()
        indexes = [GinIndex(fields=["vector"], name="passage_vector", fastupdate=False)]

    def __str__(self) -> str:
        return self.heading


class Stem(models.Model):
    """How many passages hold a stem, for BM25."""

    stem = models.TextField(primary_key=True)
    passages = models.IntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.stem


class Word(models.Model):
    """A spelling seen in some passage, for correcting typos."""

    pk = models.CompositePrimaryKey("word", "stem")
    word = models.TextField()
    stem = models.TextField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.word


class IndexState(models.Model):
    """One row. Writers lock it, and a new `version` tells every process to reload its vocabulary."""

    version = models.UUIDField(default=uuid.uuid4)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.version)
