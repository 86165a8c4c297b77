from commerce.importing.command import ImportCommand


class Command(ImportCommand):
    help = "Adds or updates clients by phone. With any bad cell, nothing is imported."
    kind = "clients"
