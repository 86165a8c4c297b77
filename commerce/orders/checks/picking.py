"""Checks the options that somebody asks for against those that a product offers."""

from commerce.catalogue.how_sold.options import Group
from commerce.models import Product
from commerce.orders import errors
from commerce.pricing import picks
from commerce.pricing.picks import Asked, Pick


def picks_for(product: Product, groups: list[Group], asked: Asked, *, key: str) -> list[Pick]:
    """In the order of the groups and of their options. Raises WrongOptions, for the line with that key."""
    counts = picks.counted(asked)
    offered = {choice.code.lower() for group in groups for choice in group.choices}
    if foreign := [code for code in counts if code not in offered]:
        raise errors.ForeignOption(product, key, foreign[0])
    found = []
    for group in groups:
        of_the_group = [
            group.pick(one, counts[one.code.lower()]) for one in group.choices if one.code.lower() in counts
        ]
        if not group.row.repeats and (twice := next((pick for pick in of_the_group if pick.quantity > 1), None)):
            raise errors.RepeatedOption(product, key, twice.name)
        count = sum(pick.quantity for pick in of_the_group)
        if not group.row.least <= count <= group.row.limit:
            raise errors.WrongNumberOfPicks(product, key, group.row, count)
        found += of_the_group
    return found
