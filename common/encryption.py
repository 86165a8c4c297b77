"""Encrypts the secrets that the database keeps. The key comes from SECRET_KEY, which no backup holds."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


def encrypt(secret: str) -> str:
    return _cipher().encrypt(secret.encode()).decode()


def decrypt(encrypted: str) -> str | None:
    """Returns None if it was encrypted under another key, as on the machine that a backup came from."""
    try:
        return _cipher().decrypt(encrypted).decode()
    except InvalidToken:
        return None


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac("stored-secrets", "", algorithm="sha256").digest()))
