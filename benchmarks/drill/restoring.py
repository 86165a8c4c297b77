"""A backup is made under traffic, the database is lost, and the backup is restored while customers go on writing.

What was ordered in between is lost with the database, so this act has a verdict of its own. Each message must be
stored once, and be answered once or else wait for staff.

Meta keeps no list. There, the messages that we took between the backup and the loss are gone, and are counted apart.
The campaign must then be cancelled, and reach nobody twice.
"""

import collections
import contextlib
import random
import re
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.drill import writing_first
from benchmarks.drill.actors import CONFIRMED, PATIENCE, Customer, answered_in
from benchmarks.outreach_setup import CAMPAIGN_TEXT, in_shell, start_campaign
from benchmarks.rig import connect
from tests.fakes import twilio as fake
from tests.live import eventually

CUSTOMERS = 24
RECIPIENTS = 200
OPT_OUTS = 6  # at each of three moments
UNFINISHED = """SELECT FROM conversations_conversation WHERE ready_at IS NOT NULL
                 UNION ALL SELECT FROM conversations_message WHERE status IN ('queued', 'sending', 'unknown')
                 UNION ALL SELECT FROM conversations_marker WHERE name LIKE 'restore:%'"""
RESUME = "from outreach.campaigns import control; control.resume(control.Campaign.objects.latest('pk').pk)"


def play(stage):
    """Returns the count of each problem."""
    first, provider = stage.first, stage.provider
    data_dir = Path(first.env["DATA_DIR"])
    backup = data_dir.parent / "backup.tar"
    stage.model.misbehaves = False
    provider.faults = []
    began = len(provider.records)
    with connect(first) as database:
        database.execute("DELETE FROM conversations_consent")  # so that this campaign has an audience of its own
    recipients = start_campaign(first, provider, RECIPIENTS, first_phone=5491120000000, most_a_day=RECIPIENTS // 2)
    refusing = random.Random(stage.seed).sample(recipients[RECIPIENTS // 2 :], 3 * OPT_OUTS)
    customers = [Customer(stage) for _ in range(CUSTOMERS)]
    over = threading.Event()

    def opt_out(third):
        for address in refusing[third::3]:
            Customer(stage, address).write("BAJA")

    with ThreadPoolExecutor(CUSTOMERS) as pool:
        chats = [pool.submit(_keep_chatting, customer, over) for customer in customers]
        try:
            eventually(lambda: any(provider.to(address) for address in recipients), PATIENCE)
            opt_out(0)
            backup_began = time.monotonic()
            _manage(first, "backup", backup)
            opt_out(1)
            orders = len(_confirmations(provider.records))
            eventually(lambda: len(_confirmations(provider.records)) > orders + 2, PATIENCE)
            for server in (first, stage.second):
                server.kill([*server.pids(), *([first.postgres_pid()] if server is stage.second else [])])
                server.process.wait()
            time.sleep(2)
            lost_at = time.monotonic()
            shutil.rmtree(data_dir / "postgres")
            opt_out(2)
            print(_manage(first, "restore", backup))
            stage.faults["restores"] += 1
            first.start()
            stage.second.start()
            eventually(first.is_healthy, 90)
            orders = len(_confirmations(provider.records))
            eventually(lambda: len(_confirmations(provider.records)) > orders + 2, PATIENCE)
        finally:
            over.set()
        for chat in chats:
            chat.result()

    with connect(first) as database:
        database.execute("UPDATE conversations_business SET campaign_daily_limit = 1000000")
        sent = [record for record in provider.records[began:] if record.to == fake.SENDER]
        gone = []
        if stage.meta:
            eventually(lambda: not stage.is_posting, PATIENCE)
            gone = [one for one in _not_stored(sent, database) if backup_began < stage.meta.taken_at[one.sid] < lost_at]
            sent = [record for record in sent if record not in gone]
            print(f"restore: {len(gone)} messages since the backup are gone")
        else:
            in_shell(first, RESUME)
        with contextlib.suppress(AssertionError):
            eventually(lambda: not _not_stored(sent, database), PATIENCE, pause=0.5)
            unfinished = f"{UNFINISHED} UNION ALL {writing_first.UNFINISHED}"
            eventually(lambda: not database.execute(unfinished).rowcount, PATIENCE, pause=0.5)
        found = _problems_of_chats(customers, sent, provider, database)
        found += _problems_of_the_campaign(stage, recipients, refusing, gone, database)
    print(f"restore: {len(sent)} messages, {len(refusing)} opt-outs, {len(recipients)} recipients: {dict(found)}")
    return found


def _manage(server, *arguments):
    done = server.manage(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def _keep_chatting(customer, over):
    """They wait for no answer, and tap the latest Confirm each time, even one that they have tapped before."""
    while not over.wait(customer.dice.uniform(4, 12)):  # any faster, and they would be taken for a flood
        if customer.dice.random() < 0.6:
            customer.say(customer.dice.choice(["duda", "compra"]))
        elif offers := [one for one in customer.stage.provider.to(customer.address) if "Confirmar" in str(one.options)]:
            customer.confirm(offers[-1])


def _confirmations(records):
    return [(record.to, re.search(r"#(\d+)", record.text)[1]) for record in records if CONFIRMED in record.text]


def _not_stored(sent, database):
    stored = {sid for (sid,) in database.execute("SELECT sid FROM conversations_message")}
    return [record for record in sent if record.sid not in stored]


def _problems_of_chats(customers, sent, provider, database):
    waiting = {
        row[0] for row in database.execute("SELECT address FROM conversations_conversation WHERE state <> 'bot'")
    }
    owed = {record.text for record in sent}
    found = collections.Counter(lost=len(_not_stored(sent, database)))
    for customer in customers:
        answered = answered_in(customer.texts)
        if len(answered) > len(set(answered)):
            print(f"customer {customer.number} got {[text[:60] for text in customer.texts]}")
        found["doubled"] += len(answered) - len(set(answered))
        found["lost"] += len(set(customer.said) & owed - set(answered)) if customer.address not in waiting else 0
        found["repeated orders"] += max(0, len(_confirmations(provider.to(customer.address))) - len(customer.confirmed))
    refs = [ref for _address, ref in _confirmations(provider.records)]
    found["repeated orders"] += len(refs) - len(set(refs))
    return found


def _problems_of_the_campaign(stage, recipients, refusing, gone, database):
    sql = "SELECT address FROM conversations_conversation WHERE opted_out_at IS NOT NULL"
    opted_out = {address for (address,) in database.execute(sql)}
    opted_out |= {record.sender for record in gone}
    found = collections.Counter()
    for address in recipients:
        times = sum(CAMPAIGN_TEXT in record.text for record in stage.provider.to(address))
        if address in refusing:
            found["forgotten opt-outs"] += bool(times or address not in opted_out)
        else:
            found.update(lost=times == 0 and not stage.meta, doubled=max(0, times - 1))
    return found
