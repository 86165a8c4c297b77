"""The fields of a price list that several columns may stand for."""

# The first of these columns that a sheet has is used. "Artículo" may be either.
SKU_FROM = ("sku", "code", "item")
NAME_FROM = ("name", "title", "description", "item")
SECTION_FROM = ("section", "department", "category")
OPTIONS = ("option1", "option2", "option3", "option4")
VISIBILITY = ("active", "status", "visibility", "for_sale")
