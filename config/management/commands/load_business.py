from pathlib import Path
from typing import Any

import yaml
from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction
from django.utils import translation

from common.reading.files import UnreadableFile
from config.demo import sample_data


class Command(BaseCommand):
    help = "Loads a business from a folder laid out like the sample's, and removes the sample."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path)

    @translation.override("en")
    def handle(self, folder: Path, **options: Any) -> None:
        if not (folder / "business.yaml").is_file():
            raise CommandError(f"{folder} has no business.yaml.")
        try:
            with transaction.atomic():
                sample_data.remove(resetting=[setting.key for setting in sample_data.unchanged_settings()])
                sample_data.load(folder)
        except (ValidationError, UnreadableFile, FieldDoesNotExist, yaml.YAMLError) as error:
            raise CommandError(f"Nothing was loaded: {error}") from error
        self.stdout.write("Loaded.")
