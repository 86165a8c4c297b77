"""Tells the model why a basket cannot be sold, and what to try next."""

from django.utils import translation

from commerce import quantities
from commerce.catalogue.how_sold import options
from commerce.for_model import option_groups, results, seen
from commerce.models import Product
from commerce.orders import errors
from conversations.context import TurnContext
from conversations.prompt import quoted
from skills_app.tools import ErrorType, ToolError


def of(ctx: TurnContext, error: errors.CannotQuote) -> ToolError:
    money = ctx.business.money
    match error:
        case errors.UnknownProduct(sku):
            return ToolError(ErrorType.NOT_FOUND, "No product has this SKU. Use search_products.", sku=sku)
        case errors.QuantityNotSold(wanted, available):
            advice = "Under the minimum, or more than is in stock. Tell the customer."
            facts = results.how_it_is_sold(wanted, wanted.stock if available is None else available)
            return ToolError(ErrorType.NOT_ALLOWED, advice, sku=wanted.sku, **facts)
        case errors.NotAStep(sku, _label, step):
            advice = "It is sold only in multiples of `step`. Ask the customer."
            return ToolError(ErrorType.BAD_ARGUMENTS, advice, sku=sku, step=quantities.as_json(step))
        case errors.WrongOptions(product):
            return _of_options(ctx, error, product)
        case errors.UnderMinimum(minimum, shortfall):
            advice = "The goods are under this delivery's minimum. Offer to add something, or another delivery."
            amounts = {"minimum": minimum, "goods": minimum - shortfall, "shortfall": shortfall}
            return ToolError(ErrorType.NOT_ALLOWED, advice, **{name: money(one) for name, one in amounts.items()})
        case errors.UnknownDelivery(codes):
            return ToolError(ErrorType.BAD_ARGUMENTS, "Ask the customer which delivery they want.", codes=codes)
        case errors.AddressNeeded():
            return ToolError(ErrorType.BAD_ARGUMENTS, "This delivery needs an address. Ask the customer for it.")
        case errors.NoDeliveryOptions():
            return ToolError(ErrorType.NOT_ALLOWED, "The business has set up no delivery option. Hand off.")
        case errors.UnknownPaymentMethod(codes):
            advice = "This customer, with this delivery, may pay only in these ways. Ask which, or give none."
            return ToolError(ErrorType.BAD_ARGUMENTS, advice, codes=codes)
        case errors.OutsideTheZone(codes, km):
            advice = "That address is outside this delivery's zone. Offer one of these, or else pickup."
            distance = {} if km is None else {"km_from_the_shop": round(km, 1)}
            return ToolError(ErrorType.BAD_ARGUMENTS, advice, codes=codes, **distance)
        case errors.NotThen():
            return _of_a_time(error)
        case errors.CashWillNotDo(to_pay):
            if to_pay is None:
                return ToolError(ErrorType.BAD_ARGUMENTS, "`pays_with` is only for a method that is paid in person.")
            advice = "`pays_with` is less than there is to pay. Ask the customer."
            return ToolError(ErrorType.BAD_ARGUMENTS, advice, to_pay=money(to_pay))
        case errors.DepositWillNotDo(least):
            if least is None:
                return ToolError(ErrorType.NOT_ALLOWED, "A deposit is only for an order of which nothing is paid yet.")
            advice = "A deposit is from `least`, and less than the total. Tell the customer."
            return ToolError(ErrorType.NOT_ALLOWED, advice, least=money(least))
        case errors.NeedsANewSummary():
            return ToolError(ErrorType.NOT_ALLOWED, "That needs a new summary. Call quote_order with `amends`.")
        case errors.DateNotOffered(dates):
            advice = "This delivery is not available on that date. Offer these."
            return ToolError(ErrorType.NOT_ALLOWED, advice, dates=[f"{day:%A %Y-%m-%d}" for day in dates])
        case errors.SlotNotOffered(slots):
            advice = "Only these slots can be chosen. Any other wish about the time goes in `note`, and is no promise."
            return ToolError(ErrorType.BAD_ARGUMENTS, advice, slots=slots)
        case errors.OutsideHours(day, hours, minutes):
            advice = "The slot is a time such as 16:00, within these hours. Offer them, or another date."
            if minutes:
                advice += f" It must be at least {minutes} minutes from now. With no slot, it goes as soon as it can."
            return ToolError(ErrorType.NOT_ALLOWED, advice, date=f"{day:%A %Y-%m-%d}", hours=hours or "all day")
        case errors.AlreadyStarted() | errors.SurchargePaid() | errors.OtherCurrency():
            return ToolError(ErrorType.NOT_ALLOWED, "Only a person can change that order now. Hand off.")
    raise TypeError(f"{type(error).__name__} has no wording for the model.")


def _of_options(ctx: TurnContext, error: errors.CannotQuote, product: Product) -> ToolError:
    """With all that can be chosen for the product."""
    seen.SEARCHED_PRODUCTS.keep(ctx, [product.pk])
    groups = options.of([product], category_id=ctx.client.category_id)[product.pk]
    kind = ErrorType.NOT_ALLOWED if isinstance(error, errors.OptionRanOut) else ErrorType.BAD_ARGUMENTS
    with translation.override("en"):
        advice = f"{error} Ask the customer, and pick nothing for them." if groups else f"{error} It has no options."
    return ToolError(kind, advice, sku=product.sku, option_groups=option_groups.lines(groups, ctx.business))


def _of_a_time(error: errors.NotThen) -> ToolError:
    why = "; ".join(results.limits_in_words(error.limits)) if error.limits else "sold out for today"
    advice = f"{quoted(error.name)} cannot be had then: {why}. Offer something else"
    if error.soonest is None:
        return ToolError(ErrorType.NOT_ALLOWED, f"{advice}.")
    day, slot = error.soonest
    soonest = {"date": f"{day:%A %Y-%m-%d}", "slot": slot or None}
    return ToolError(ErrorType.NOT_ALLOWED, f"{advice}, or the whole order for `soonest` or later.", soonest=soonest)
