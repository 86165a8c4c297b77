from commerce.importing.command import ImportCommand


class Command(ImportCommand):
    help = "Adds or updates products by SKU. With any bad row nothing is imported, unless you skip those."
    kind = "products"
