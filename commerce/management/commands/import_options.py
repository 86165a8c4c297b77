from commerce.importing.command import ImportCommand


class Command(ImportCommand):
    help = "Adds or updates option groups. With any bad cell, nothing is imported."
    kind = "options"
