from commerce.importing.command import ImportCommand


class Command(ImportCommand):
    help = "Adds or updates charges by their reference. With any bad cell, nothing is imported."
    kind = "charges"
