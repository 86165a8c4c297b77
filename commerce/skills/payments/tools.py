from django.utils.translation import gettext as _

from commerce import goods
from commerce.for_model import arguments, facts, owing, payment_checks, results
from commerce.models import Account, Charge, Debt, Order, Shop
from commerce.orders import requests
from commerce.payments import accounts, claims_to_have_paid, settlement, topics, wording
from commerce.payments.providers.base import ProviderError, Refused
from common.text import join_filled
from conversations.context import TurnContext
from conversations.evidence import Evidence
from conversations.models import Reason
from conversations.prompt import quoted
from conversations.turns import handoffs
from skills_app.tools import Call, ErrorType, Json, Staged, StagedFile, ToolError, skill_tool, text_parameter

LATEST_CHARGES = 5
IN_DOUBT = "Staff are checking a refund, so the balance is not known now. Say so, and give no figure."
CHARGE = text_parameter("The reference of a charge, such as an invoice's number.", 100, nullable=True)


def _order_ref() -> Json | None:
    return {"anyOf": [{"type": "integer"}, {"type": "null"}]} if goods.are_sold() else None


@skill_tool(
    {"order_ref": _order_ref, "charge": CHARGE, "deposit": arguments.deposit_parameter},
    writes=True,
    external=True,
    with_staff=True,
    last_word=True,
    timeout=20,
)
def create_payment_link(
    ctx: TurnContext, order_ref: int | None = None, charge: str | None = None, deposit: float | None = None
) -> Json:
    """Sends the customer a link, or the bank details, for what is left to pay of the one thing that you name. With
    no argument, it is for their whole balance."""
    subject = _named(ctx, order_ref, charge) or owing.account_of(ctx)
    business = ctx.business
    _require_that_it_can_be_paid(ctx, subject)
    part = owing.deposit_for(ctx, subject, arguments.amount(ctx, deposit))
    try:
        payment = settlement.request(subject, business, deposit=part)
    except Refused as refusal:
        tried = _("%(debt)s: %(provider)s refused to make a link. %(reason)s")
        facts = {"provider": Shop.current().get_provider_display(), "debt": subject.label, "reason": refusal}
        handoffs.hand_off(ctx, Reason.PAYMENT_TO_CHECK, tried % facts)
        note = "No link can be made. A person was called and the customer is being told."
        return owing.state(ctx, subject) | {"note": note}
    except ProviderError as error:
        raise ToolError(ErrorType.TOOL_FAILURE, "The payment provider did not answer. Try once more.") from error
    state = owing.state(ctx, subject)
    details = Shop.current().bank_details
    if not payment.url and not details:
        handoffs.hand_off(ctx, Reason.OUT_OF_SCOPE, _("The customer wants to pay, and no bank details are set up."))
        return state | {"note": "There is no way to pay set up. A person was called and the customer is being told."}
    way = "link" if payment.url else "transfer"
    text = wording.say(business, subject, way, total=payment.shown(business), url=payment.url, details=details)
    if part:
        left = results.amount(business, subject.due - part, subject.currency)
        text = f"{business.say('payment_deposit', total=payment.shown(business), due=left)}\n{text}"
    link = (payment.url, business.say("order_pay")) if payment.url else None
    ctx.stage(Staged(text, topic=topics.instructions(subject), durable=True, fact=str(payment.pk), link=link))
    return state | {"url": payment.url or None, "note": "The instructions go out with this turn. Do not repeat them."}


@skill_tool(
    {
        "order_ref": _order_ref,
        "charge": CHARGE,
        "customer_says_paid": {"type": "boolean", "description": "They said so, or sent a receipt."},
        "amount": {
            "anyOf": [{"type": "number", "exclusiveMinimum": 0, "maximum": 10**12}, {"type": "null"}],
            "description": "How much they say that they paid, if they said.",
        },
    },
    external=True,
    last_word=True,
    timeout=20,
)
def check_payment_status(
    ctx: TurnContext,
    order_ref: int | None = None,
    charge: str | None = None,
    customer_says_paid: bool = False,
    amount: float | None = None,
) -> Json:
    """Asks the provider whether something is paid. Name it only if they did. If the customer says it is paid and the
    provider does not, a person is called to check. Nothing that you or the customer say marks it paid."""
    debt = _named(ctx, order_ref, charge)
    if debt is None and customer_says_paid:
        unpaid = accounts.unpaid(ctx.conversation)
        if len(unpaid) > 1 or owing.from_before(owing.account_of(ctx), unpaid):
            return payment_checks.check_on_account(ctx, unpaid, amount)
        debt = unpaid[0] if unpaid else None
    debt = debt or _latest(ctx)
    if payment_checks.found_paid(ctx, [debt]):
        return payment_checks.thanked(ctx, debt)
    debt.refresh_from_db()
    if customer_says_paid and debt.paid_at is None:
        payment_checks.call_a_person(ctx, debt, amount, debts=[owing.line(ctx.business, debt)])
        return owing.state(ctx, debt) | payment_checks.BEING_CHECKED
    if ctx.direct and isinstance(debt, Charge):
        ctx.stage(owing.about_a_charge(ctx.business, debt))
    elif ctx.direct:
        ctx.say("payment_not_due", ref=debt.ref)
    return owing.state(ctx, debt)


@skill_tool()
def get_balance(ctx: TurnContext) -> Json:
    """Says how much this customer owes, or has in their favour, and for what. It covers this person alone, and
    says nothing of their company or their colleagues."""
    business = ctx.business
    account = owing.account_of(ctx)
    if account.refunds_in_doubt().exists():
        if ctx.direct:
            ctx.say("balance_being_checked")
        return {"note": IN_DOUBT}
    unpaid = accounts.unpaid(ctx.conversation)
    earlier = owing.from_before(account, unpaid)
    balance = results.amount(business, abs(account.balance))
    if ctx.direct:
        ctx.stage(owing.statement(business, account, unpaid))
    result: Json = {
        "owes": balance if account.balance > 0 else None,
        "in_their_favour": balance if account.balance < 0 else None,
        "owing_since": account.owing_since,
        "from_before_these_orders" if goods.are_sold() else "from_before_these_charges": (
            results.amount(business, earlier) if earlier else None
        ),
        **owing.listed(ctx, unpaid),
        "more": len(unpaid) > owing.MOST_LISTED,
    }
    if paid := ctx.conversation.charges.with_status("paid")[: owing.MOST_LISTED]:
        result["latest_paid_charges"] = [owing.state(ctx, charge) for charge in paid]
    if any(debt.currency != business.currency for debt in unpaid):
        result["note"] = "Those in another currency are not part of `owes`."
    return result


@skill_tool({"charge": text_parameter("The reference of a charge that has one.", 100)}, last_word=True, per_minute=10)
def send_charge_pdf(ctx: TurnContext, charge: str) -> Json:
    """Sends the PDF of one of this customer's charges, such as an invoice."""
    found = _charge(ctx, charge)
    if found.is_void:
        raise ToolError(ErrorType.NOT_ALLOWED, "It was voided, so its PDF no longer holds. Say so.")
    if not found.pdf:
        raise ToolError(ErrorType.NOT_FOUND, "It has no PDF here. Say so, and offer to open a ticket for it.")
    file = StagedFile(path=found.pdf.name or "", url="", content_type="application/pdf", name=found.pdf_name)
    ctx.stage(Staged(found.reference if ctx.direct else "", file=file))
    return owing.state(ctx, found) | {"sent": True}


def intercept(ctx: TurnContext) -> Call | None:
    """A bare claim to have paid needs no model. If they say more, the model must answer that too."""
    return payment_checks.as_a_call(ctx, says_so=True) if claims_to_have_paid.says_only_that(ctx.text) else None


def evidence(ctx: TurnContext, text: str) -> Evidence:
    """The orders skill gives the same, while it is on."""
    return Evidence() if ctx.offers("orders") else facts.about_selling(ctx, text)


def context(ctx: TurnContext) -> str:
    charges = [owing.state(ctx, charge) for charge in ctx.conversation.charges.all()[:LATEST_CHARGES]]
    theirs = f"Their latest charges (get_balance has any others): {quoted(charges)}" if charges else ""
    return join_filled("\n", [theirs, payment_checks.advice(ctx)])


def without_model(ctx: TurnContext) -> Call | None:
    """With nobody to look at a file that may be a receipt, staff are asked to."""
    if claims_to_have_paid.says_paid(ctx.text):
        return payment_checks.as_a_call(ctx, says_so=True)
    if payment_checks.sent_a_file(ctx.pending) and claims_to_have_paid.may_caption_a_receipt(ctx.text):
        return payment_checks.as_a_call(ctx, says_so=False)
    for charge in ctx.conversation.charges.all():
        if claims_to_have_paid.names(ctx.text, charge):
            return Call("check_payment_status", wording.arguments(charge))
    return Call("get_balance") if requests.asks_what_they_owe(ctx.text) else None


def _require_that_it_can_be_paid(ctx: TurnContext, subject: Debt | Account) -> None:
    """Raises ToolError. With no model, the customer is told why."""
    business = ctx.business
    if isinstance(subject, Account):
        if settlement.can_be_paid_whole(subject):
            return
        if subject.refunds_in_doubt().exists():
            if ctx.direct:
                ctx.say("balance_being_checked")
            raise ToolError(ErrorType.NOT_ALLOWED, IN_DOUBT)
        told = owing.statement(business, subject, accounts.unpaid(ctx.conversation))
        advice = "Part of it has a discount for paying on delivery. Send the rest one by one."
        advice = advice if subject.due else "They owe nothing."
    elif not subject.is_payable:
        told = Staged(wording.say(business, subject, "not_due"))
        advice = "It is already paid, or cancelled."
    elif isinstance(subject, Order) and subject.must_be_paid_in_person:
        told = Staged(business.say("payment_in_person", ref=subject.ref, method=subject.payment_name))
        advice = "Its discount is for paying on delivery. To pay in another way, quote it again with `amends`."
    else:
        return
    if ctx.direct:
        ctx.stage(told)
    raise ToolError(ErrorType.NOT_ALLOWED, advice, **owing.state(ctx, subject))


def _named(ctx: TurnContext, order_ref: int | None, charge: str | None) -> Debt | None:
    """Returns the order or the charge that a tool's arguments name, or None if they name neither."""
    if order_ref is not None and charge:
        raise ToolError(ErrorType.BAD_ARGUMENTS, "Give `order_ref` or `charge`, and not both.")
    if order_ref is None:
        return _charge(ctx, charge) if charge else None
    order = ctx.conversation.orders.filter(ref=order_ref).first()
    if order is None:
        raise ToolError(ErrorType.NOT_FOUND, "This customer has no such order. get_balance lists what they owe.")
    return order


def _charge(ctx: TurnContext, reference: str) -> Charge:
    theirs = ctx.conversation.charges.all()
    charge = theirs.with_reference(reference)
    if charge is None:
        latest = list(theirs.values_list("reference", flat=True)[: owing.MOST_LISTED])
        raise ToolError(ErrorType.NOT_FOUND, "This customer has no charge with this reference.", theirs=latest)
    return charge


def _latest(ctx: TurnContext) -> Debt:
    orders = ctx.conversation.orders.all()[:1] if goods.are_sold() else []
    newest: list[Debt] = [*orders, *ctx.conversation.charges.all()[:1]]
    if not newest:
        raise ToolError(ErrorType.NOT_FOUND, "There is nothing of theirs to check. get_balance says what they owe.")
    return max(newest, key=lambda debt: debt.created_at)
