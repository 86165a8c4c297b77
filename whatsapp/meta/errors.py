"""Meta's error codes as neutral reasons and in plain words, whether they come in an answer or in a status."""

from django.utils.translation import gettext_lazy as _

from conversations.channels.base import FailureReason, SendFailure

UNKNOWN_FAULT = 1  # the Graph API's own, which a request that was carried out can get too
BAD_TOKEN = 190
OUTSIDE_WINDOW = 131047
NOT_A_TEST_RECIPIENT = 131030
NO_PAYMENT = 131042
NO_SUCH_TEMPLATE = 132001
UPLOAD_FAILED = 131053
NOT_REGISTERED = 133010
SPAM_LIMIT = 131048
STOPPED_MARKETING = 131050
BAD_CONTENT = (100, 131008, 131009)
NO_PERMISSION = (3, 10, *range(200, 300))
TOO_FAST = (4, 17, 613, 80007, 130429, 131056)
PASSING = (2, 131000, 131016, 131057, 133004)
RESTRICTED = (368, 131031)
ABOUT_THE_ACCOUNT = (NO_PAYMENT, *RESTRICTED)  # every message fails until the owner acts

REASONS = {
    **dict.fromkeys((BAD_TOKEN, NOT_REGISTERED, *NO_PERMISSION), FailureReason.UNAVAILABLE),
    **dict.fromkeys(TOO_FAST + PASSING, FailureReason.TRY_LATER),
    OUTSIDE_WINDOW: FailureReason.WINDOW_CLOSED,
    SPAM_LIMIT: FailureReason.LIMIT_REACHED,
    STOPPED_MARKETING: FailureReason.STOPPED_MARKETING,
}
CAUSES = {
    **dict.fromkeys(NO_PERMISSION, _("The access token lacks a permission for WhatsApp.")),
    **dict.fromkeys(TOO_FAST, _("Meta kept asking us to slow down.")),
    **dict.fromkeys((UNKNOWN_FAULT, *PASSING), _("Meta had a fault of its own. Try again later.")),
    **dict.fromkeys(BAD_CONTENT, _("WhatsApp refused the content.")),
    **dict.fromkeys(RESTRICTED, _("Meta has restricted or locked this account. WhatsApp Manager says why.")),
    **dict.fromkeys((132000, 132012, 132018), _("The template's variables were refused.")),
    BAD_TOKEN: _("Meta refused the access token. It may have expired."),
    130472: _("WhatsApp is holding back messages to this customer. Try another day."),
    130497: _("Meta does not let this account write to the customer's country."),
    131026: _("This number cannot receive WhatsApp messages."),
    NOT_A_TEST_RECIPIENT: _("Meta's test number writes only to the phones that are listed for it."),
    NO_PAYMENT: _("Meta has no working payment method for this account. Add one in WhatsApp Manager."),
    OUTSIDE_WINDOW: _("More than 24 hours have passed since the customer's last message. Send a template."),
    SPAM_LIMIT: _("WhatsApp is limiting this number, because people have blocked or reported its messages."),
    131049: _("WhatsApp withheld this marketing message. Try another day."),
    STOPPED_MARKETING: _("The customer has stopped marketing messages in WhatsApp."),
    131052: _("WhatsApp could not fetch the file."),
    UPLOAD_FAILED: _("WhatsApp did not take the file. It may be too large, or of a kind that it cannot show."),
    131062: _("This kind of template cannot go to a customer whose number is hidden."),
    NO_SUCH_TEMPLATE: _("The template no longer exists, or is not approved."),
    132005: _("The message is too long."),
    132015: _("WhatsApp has paused this template."),
    132016: _("WhatsApp has disabled this template."),
    NOT_REGISTERED: _("Our number is not registered for the Cloud API."),
}


def failure_for(code: int | None, *, is_transient: bool = False) -> SendFailure:
    code = BAD_TOKEN if code == 0 else code  # they mean the same, and a stored 0 would read as no code
    otherwise = FailureReason.TRY_LATER if is_transient else FailureReason.REFUSED
    return SendFailure(REASONS.get(code or 0, otherwise), code)
