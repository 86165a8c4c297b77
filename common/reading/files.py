"""What every uploaded file goes through: its size, its kind and its encoding."""

import io
import re
import zipfile
from pathlib import Path

import filetype
from django.core.files import File
from django.utils.translation import gettext as _
from filetype.types.archive import Zip

from common.text import clean

MEGABYTE = 2**20
MAX_MEGABYTES = 20
MAX_UNPACKED_MEGABYTES = 300
# Unicode, and what Excel's "CSV" means on Windows, on a Mac and for MS-DOS.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman", "cp850"]
# XLS and DOC files begin like this, and so does any Office file with a password. filetype knows only some of them.
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# Excel 2, 3 and 4 wrote bare records, and old stock programs still do.
OLDEST_EXCEL = re.compile(rb"\x09[\x00\x02\x04][\x04\x06]\x00..[\x10\x00][\x00\x01]", re.DOTALL)
EXCEL_2003_XML = b"<?mso-application"
WEB_PAGE = re.compile(
    rb"\W*<[\w!?].*?(?<=<)(?:html|head|body|table|form|meta)\b|\W*<(?:html|table)\b", re.DOTALL | re.I
)
BYTES_THAT_TELL = 4096
PHOTO_TYPES = ("image/jpeg", "image/png")
SENDABLE_TYPES = (*PHOTO_TYPES, "application/pdf", "audio/ogg", "audio/mpeg", "video/mp4")
SENDABLE_IMAGE_MEGABYTES = 5
SENDABLE_FILE_MEGABYTES = 16


class UnreadableFile(Exception):
    """Its message names the cause, for the person who sent the file."""


def read_capped(path: Path) -> bytes:
    """Stops one byte past the limit, which is enough for check_size to refuse a huge file without loading it."""
    with path.open("rb") as file:
        return file.read(MAX_MEGABYTES * MEGABYTE + 1)


def decode(data: bytes) -> str:
    import chardet  # here, because most processes never read a file

    encoding = chardet.detect(data, max_bytes=MAX_MEGABYTES * MEGABYTE, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise UnreadableFile(_("It is not a text file, or its encoding is unknown. Save it as UTF-8."))
    return clean(data.decode(encoding, errors="replace"))


def is_zip(data: bytes) -> bool:
    """As XLSX, ODS and DOCX files are."""
    return bool(Zip().match(data))


def is_old_office(data: bytes) -> bool:
    return data.startswith(OLD_OFFICE)


def is_a_web_page(data: bytes) -> bool:
    """Many programs save one with a table in it, and call it XLS."""
    return bool(WEB_PAGE.match(data[:BYTES_THAT_TELL].replace(b"\0", b"")))


def refuse_what_is_no_table(data: bytes) -> None:
    """Names the kinds of file that people bring in place of a spreadsheet."""
    if OLDEST_EXCEL.match(data):
        raise UnreadableFile(_("It is a workbook of Excel 4 or earlier. Open it and save it as XLSX."))
    if EXCEL_2003_XML in data[:BYTES_THAT_TELL]:
        raise UnreadableFile(_("It is in the XML format of Office 2003. Open it and save it as XLSX."))
    if filetype.guess_mime(data) in (*PHOTO_TYPES, "application/pdf"):
        raise UnreadableFile(_("It is a PDF or a picture. Use the spreadsheet that it was made from."))


def check_size(data: bytes) -> None:
    """Refuses a file that is empty, encrypted, or too large either as it is or once unpacked."""
    if len(data) > MAX_MEGABYTES * MEGABYTE:
        raise UnreadableFile(_("It is too large: the limit is %(most)s MB.") % {"most": MAX_MEGABYTES})
    if not data.strip():
        raise UnreadableFile(_("It is empty."))
    if is_old_office(data) and "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableFile(_("It is encrypted. Save a copy with no password."))
    if is_zip(data) and _unpacked_size(data) > MAX_UNPACKED_MEGABYTES * MEGABYTE:
        raise UnreadableFile(_("It is too large once unpacked: over %(most)s MB.") % {"most": MAX_UNPACKED_MEGABYTES})


def sendable_type(upload: "File[bytes]", *, among: tuple[str, ...] = SENDABLE_TYPES, problem: str = "") -> str:
    """Its content type, if WhatsApp would take it. That goes by how it begins: its name proves nothing.

    To allow fewer types, give them in `among`, and the `problem` with any other.
    """
    content_type: str = filetype.guess_mime(upload)
    if content_type not in among:
        raise UnreadableFile(problem or _("WhatsApp takes JPEG, PNG, PDF, OGG, MP3 and MP4 files."))
    most = SENDABLE_IMAGE_MEGABYTES if content_type in PHOTO_TYPES else SENDABLE_FILE_MEGABYTES
    if (upload.size or 0) > most * MEGABYTE:
        raise UnreadableFile(_("It is too large: the limit is %(most)s MB.") % {"most": most})
    return content_type


def _unpacked_size(data: bytes) -> int:
    try:
        return sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except zipfile.BadZipFile as error:
        raise UnreadableFile(_("It is corrupt or incomplete. Save it again.")) from error
