from collections.abc import Mapping

from django.db import models

from common import credentials, encryption


class Credential(models.Model):
    """A setting that was given on the Connect page. Code reads it through common.credentials."""

    name = models.CharField(max_length=60, primary_key=True)  # as in the environment
    value = models.TextField()  # encrypted, if it is a secret
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    @classmethod
    def load(cls) -> None:
        """Puts in force, in this process, all that can be read."""
        credentials.use({row.name: value for row in cls.objects.all() if (value := row.read())})

    @classmethod
    def put(cls, values: Mapping[str, str]) -> None:
        """One that has not changed keeps its date."""
        saved = {row.name: row.read() for row in cls.objects.all()}
        rows = [
            cls(name=name, value=value if name in credentials.NOT_SECRET else encryption.encrypt(value))
            for name, value in values.items()
            if value != saved.get(name)
        ]
        Credential.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["name"], update_fields=["value", "saved_at"]
        )

    @classmethod
    def to_enter_again(cls) -> list[str]:
        """Returns the names of the secrets that were saved under another key, and that nothing has replaced."""
        unreadable = [row.name for row in cls.objects.order_by("name") if row.read() is None]
        return [name for name in unreadable if not credentials.is_in_the_environment(name)]

    def read(self) -> str | None:
        return self.value if self.name in credentials.NOT_SECRET else encryption.decrypt(self.value)
