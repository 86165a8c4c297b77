"""The inbox's pages with 100,000 conversations and 1,000,000 messages: server time and query counts."""

from benchmarks.rig import empty_installation, multiply, pick, timed

CONVERSATIONS, MESSAGES = 100_000, 1_000_000
TICKETS = 10_000


def main():
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test import Client as Browser
    from django.test.utils import CaptureQueriesContext

    from conversations.models import Client, Conversation, Message, Ticket

    user = User.objects.create_superuser("admin")
    conversation = Conversation.objects.create(client=Client.objects.create(), address="x", preview="Hola")
    conversation.messages.create(direction="in", author="customer", text="Hola")
    name = (
        pick("Almacén Kiosco Panadería Bar Despensa Ferretería", 1)
        + " || ' ' || "
        + pick("Norte Sur Río Ñandú Centro Estación Plaza", 6)
    )
    folded = f"translate(lower({name}), 'éíóúñ', 'eioun')"
    multiply(
        Client,
        CONVERSATIONS,
        name=name,
        phone="'+54911' || 40000000 + n",
        search_text=folded,
        email="CASE n % 5 WHEN 0 THEN 'compras' || n || '@correo.example' ELSE '' END",
        tax_id="CASE n % 5 WHEN 0 THEN '30-' || 70000000 + n || '-1' ELSE '' END",
    )
    multiply(
        Conversation,
        CONVERSATIONS,
        client_id="n",
        state="CASE n % 100 WHEN 0 THEN 'waiting' WHEN 1 THEN 'human' ELSE 'bot' END",
        assignee_id=f"CASE n % 100 WHEN 1 THEN {user.pk} END",
        waiting_since="CASE n % 100 WHEN 0 THEN now() - n * interval '1 s' END",
        last_message_at="now() - n * interval '1 min'",
    )
    text = " || ' ' || ".join(
        [
            pick("Hola, Buenas, Disculpá, Gracias.", 1),
            pick("quería necesito tienen cuánto dónde", 4),
            pick("envío cotización pedido factura devolución horario yerba azúcar aceite harina arroz", 20),
            "'lote' || n % 50000",
        ]
    )
    multiply(
        Message,
        MESSAGES,
        # One thread has 5,000 messages; the rest are spread evenly.
        conversation_id=f"CASE WHEN n % 200 = 0 THEN 100 ELSE 1 + n / 10 % {CONVERSATIONS} END",
        direction="CASE n % 2 WHEN 0 THEN 'in' ELSE 'out' END",
        author="CASE n % 2 WHEN 0 THEN 'customer' ELSE 'bot' END",
        text=text,
    )
    conversation.tickets.create(subject="Hola")
    status = "CASE n % 20 WHEN 0 THEN 'open' ELSE 'closed' END"
    multiply(Ticket, TICKETS, conversation_id="n * 5", subject=text, description=text, status=status)
    browser = Browser(headers={"Host": "localhost"})
    browser.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    pages = {
        "list, waiting": "?view=waiting",
        "list, all": "?view=all",
        "thread, whole page": "100/?view=all",
        "poll with a thread open": "poll/?view=all&chat=100",
        **{
            f"search {q!r}": f"poll/?q={q}"
            for q in ("nandu", "40071234", "cotizacion", "lote31337", "hola yerba", "lote", "nada")
        },
    }
    for label, page in pages.items():
        with CaptureQueriesContext(connection) as queries:
            assert browser.get(f"/admin/inbox/{page}").status_code == 200
        count = len(queries)
        median, p95 = timed(lambda _, page=page: browser.get(f"/admin/inbox/{page}"), 30)
        print(f"{label:<26} median {median:4.0f} ms   p95 {p95:4.0f} ms   {count} queries")

    poll = f"/admin/inbox/{pages['poll with a thread open']}"
    shown = {"If-None-Match": browser.get(poll)["ETag"]}

    def poll_again(_):
        shown["If-None-Match"] = browser.get(poll, headers=shown)["ETag"]

    median, p95 = timed(poll_again, 200)
    again = browser.get(poll, headers=shown)
    print(f"{'poll with no change':<26} median {median:4.1f} ms   p95 {p95:4.1f} ms   {len(again.content)} bytes")


with empty_installation():
    main()
