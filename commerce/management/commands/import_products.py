from commerce.importing.running import ImportCommand


class Command(ImportCommand):
    help = "Adds or updates products by SKU. With any bad cell, nothing is imported."
    kind = "products"
