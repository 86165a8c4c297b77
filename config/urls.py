from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import DefaultRouter

import commerce.api
import connections.api
import conversations.api.clients
import conversations.api.notifications
import conversations.api.tickets
import escalations.api
import knowledge.api
import outreach.api
from commerce.desk import importing as importing_views
from commerce.desk import kitchen, money, price_batches, prices, selling, sold_out
from commerce.payments import webhooks as payment_webhooks
from config.access import pages as access_pages
from config.backoffice import home
from config.connect import pages as connect
from config.operations import health, nightly
from conversations import channels, views
from conversations.admin import consents, merging
from conversations.sending import files
from conversations.simulation import simulator
from escalations.inbox import actions, pages
from escalations.reports import chats, gap_pages, lessons, worth_a_look

api = DefaultRouter()
api.include_format_suffixes = False
api.register("conversations", escalations.api.Conversations)
api.register("escalations", escalations.api.Escalations)
api.register("drafts", escalations.api.Drafts)
api.register("ratings", escalations.api.Ratings)
api.register("clients", conversations.api.clients.Clients)
api.register("tickets", conversations.api.tickets.Tickets)
api.register("notifications", conversations.api.notifications.Notifications)
api.register("documents", knowledge.api.Documents)
api.register("products", commerce.api.Products)
api.register("option-groups", commerce.api.OptionGroups)
api.register("selling-hours", commerce.api.SellingHoursRecords)
api.register("quotes", commerce.api.Quotes)
api.register("orders", commerce.api.Orders)
api.register("charges", commerce.api.Charges)
api.register("payments", commerce.api.Payments)
api.register("accounts", commerce.api.Accounts)
api.register("delivery-options", commerce.api.DeliveryOptions)
api.register("payment-methods", commerce.api.PaymentMethods)
api.register("promotions", commerce.api.Promotions)
api.register("webhooks", outreach.api.Webhooks)
api.register("connections", connections.api.Connections)

staff = admin.site.admin_view
staff_pages = [
    path("inbox/", staff(pages.page), name="inbox"),
    path("inbox/poll/", staff(pages.poll), name="inbox_poll"),
    path("inbox/<int:pk>/", staff(pages.page), name="inbox"),
    path("inbox/<int:pk>/templates/", staff(actions.template_form), name="inbox_template"),
    path("inbox/<int:pk>/snoozing/", staff(actions.snooze_form), name="inbox_snooze"),
    path("inbox/<int:pk>/<slug:action>/", staff(actions.act), name="inbox_action"),
    path("attachments/<int:pk>/", staff(files.for_staff, cacheable=True), name="attachment"),
    path("why/<int:pk>/", staff(views.why), name="why"),
    path("simulator/", staff(simulator.page), name="simulator"),
    path("simulator/chat/", staff(simulator.chat), name="simulator_chat"),
    path("gaps/", staff(gap_pages.page), name="gaps"),
    path("gaps/from-reply/<int:pk>/", staff(gap_pages.draft_from_reply), name="draft_from_reply"),
    path("edits/<int:turn>/scenario/", staff(lessons.scenario_from_edit), name="scenario_from_edit"),
    path("worth-a-look/", staff(worth_a_look.page), name="worth_a_look"),
    path("chats/<slug:figure>/", staff(chats.page), name="chats_behind"),
    path("chats/<slug:figure>/export/", staff(chats.export), name="export_chats"),
    path("merge/<int:pk>/", staff(merging.page), name="merge_client"),
    path("import/<slug:kind>/", staff(importing_views.import_page), name="import"),
    path("import/<slug:kind>/<int:pk>/", staff(importing_views.import_page), name="import"),
    path("export/clients/", staff(importing_views.export_clients), name="export_clients"),
    path("kitchen/", staff(kitchen.page), name="kitchen"),
    path("kitchen/<int:ref>/move/", staff(kitchen.move), name="kitchen_move"),
    path("kitchen/<int:ref>/ticket/", staff(kitchen.ticket), name="kitchen_ticket"),
    path("sales/sold-out/", staff(sold_out.page), name="sold_out"),
    path("sales/prices/", staff(prices.raise_prices), name="raise_prices"),
    path("sales/price-changes/", staff(price_batches.batches), name="price_batches"),
    path("sales/price-changes/<int:pk>/", staff(price_batches.batch), name="price_batch"),
    path("sales/products/", staff(selling.products), name="sale_products"),
    path("sales/quote/<int:client>/", staff(selling.new_quote), name="new_quote"),
    path("sales/order/", staff(selling.choose_client), name="new_order"),
    path("sales/order/<int:client>/", staff(selling.new_order), name="new_order"),
    path("sales/correct/<int:ref>/", staff(selling.correct), name="correct_order"),
    path("sales/allow/<int:ref>/", staff(selling.allow_credit), name="allow_credit"),
    path("sales/account/<int:client>/", staff(money.account_of), name="account_of"),
    path("sales/pay/order/<int:ref>/", staff(money.pay_order), name="pay_order"),
    path("sales/pay/charge/<int:pk>/", staff(money.pay_charge), name="pay_charge"),
    path("sales/pay/account/<int:pk>/", staff(money.pay_account), name="pay_account"),
    path("sales/undo/<int:pk>/", staff(money.undo), name="undo_payment"),
    path("sales/doubt/<int:pk>/", staff(money.settle_doubt), name="settle_doubt"),
    path("sales/remind/<int:ref>/", staff(money.remind_to_pay), name="remind_to_pay"),
    path("sales/remind/charge/<int:pk>/", staff(money.remind_of_charge), name="remind_of_charge"),
    path("sales/void/<int:pk>/", staff(money.void_charge), name="void_charge"),
    path("sales/charge/<int:pk>/pdf/", staff(money.charge_pdf), name="charge_pdf"),
    path("sales/remind/account/<int:pk>/", staff(money.remind_of_balance), name="remind_of_balance"),
    path("consent/<int:pk>/", staff(consents.record), name="record_consent"),
    path("connect/", staff(connect.page), name="connect"),
    path("connect/arrival/", staff(connect.arrival), name="connect_arrival"),
    path("connect/diagnose/", staff(connect.diagnose), name="connect_diagnose"),
    path("connect/voice/", staff(connect.voice), name="connect_voice"),
    path("connect/voice/fetch/", staff(connect.fetch_voice), name="connect_fetch_voice"),
    path("connect/<slug:key>/save/", staff(connect.save), name="connect_save"),
    path("connect/<slug:key>/remove/", staff(connect.remove), name="connect_remove"),
    path("backup/", staff(nightly.download), name="download_backup"),
    path("sample/remove/", staff(home.remove_sample), name="remove_sample"),
]

urlpatterns = [
    *(route for provider in channels.providers() for route in provider.routes()),
    path("webhook/stripe", payment_webhooks.notification, {"provider": "stripe"}),
    path("webhook/mercadopago", payment_webhooks.notification, {"provider": "mercadopago"}),
    path("health", health.view),
    path("paid", payment_webhooks.paid),
    path("files/<token>", files.for_provider, name="outbound_file"),
    path("api/v1/schema/", SpectacularAPIView.as_view()),
    path("api/v1/business/", conversations.api.clients.TheBusiness.as_view()),
    path("api/v1/", include(api.urls)),
    path("i18n/", include("django.conf.urls.i18n")),
    path("admin/two-step/", staff(access_pages.setup), name="two_step"),
    path("admin/two-step/code/", staff(access_pages.code), name="two_step_code"),
    path("admin/", include(staff_pages)),
    path("admin/", admin.site.urls),
    path("", RedirectView.as_view(pattern_name="admin:index")),
]
