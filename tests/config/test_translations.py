import io

from babel.messages import mofile, pofile
from babel.messages.extract import extract_python
from django.utils.translation import template as template_translation

from conversations import phrases
from tests.repository import ROOT

APPS = [
    "common",
    "templates",
    "config",
    "skills_app",
    "knowledge",
    "conversations",
    "commerce",
    "escalations",
    "outreach",
    "connections",
    "sources",
    "whatsapp",
]


def wording(message):
    """One with a plural has several of each."""
    return "".join([*message.id, " → ", *message.string])


def test_every_text_has_its_spanish_and_the_compiled_catalogue_is_current():
    folder = ROOT / "config/locale/es/LC_MESSAGES"
    with (folder / "django.po").open("rb") as source, (folder / "django.mo").open("rb") as compiled:
        written = [message for message in pofile.read_po(source) if message.id]
        in_use = [message for message in mofile.read_mo(compiled) if message.id]
    assert {wording(message) for message in in_use} == {wording(message) for message in written}
    spanish = {message.id: message.string for message in written if not message.context}
    used = set()
    for path in (path for app in APPS for path in (ROOT / app).rglob("*") if path.suffix in (".py", ".html")):
        text = path.read_text()
        if path.suffix == ".html":
            text = "\n".join(line.strip() for line in template_translation.templatize(text).splitlines())
        used |= {
            found[2] for found in extract_python(io.BytesIO(text.encode()), ["_", "gettext", "gettext_noop"], [], {})
        }
    assert len(used) > 500
    assert {text for text in used if text and not spanish.get(text)} == set()


def test_every_fixed_reply_has_three_languages_with_the_same_placeholders():
    for key, texts in phrases.catalogue().items():
        spanish, english, portuguese = (phrases.placeholders(texts[language]) for language in ("es", "en", "pt"))
        assert spanish == english == portuguese, key
