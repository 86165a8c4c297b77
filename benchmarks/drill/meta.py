"""What is different on Meta: it repeats a webhook until we take it, and keeps no list.

So a send that Meta never got cannot be told from one whose status is late. The product leaves it to staff, and the
verdict counts it apart, once it has seen that the message is on record as not confirmed.
"""

import contextlib
import threading
import time

import psycopg

from benchmarks.rig import connect

RETRY_SECONDS = 2
# Those that were not confirmed, with the replies that were cancelled behind each.
LEFT_TO_STAFF = """WITH unconfirmed AS (
                       SELECT id, conversation_id FROM conversations_message
                       WHERE status = 'failed' AND sid IS NULL AND error_code IS NULL AND attempts > 0
                   )
                   SELECT chat.address, message.text FROM conversations_message AS message
                   JOIN conversations_conversation AS chat ON chat.id = conversation_id
                   WHERE message.id IN (SELECT id FROM unconfirmed) OR status = 'cancelled' AND message.id > (
                       SELECT min(id) FROM unconfirmed WHERE conversation_id = chat.id
                   )
                   ORDER BY message.id"""


class MetasWays:
    def __init__(self, stage):
        self.stage, self.posting, self.taken_at, self.left_to_staff = stage, set(), {}, {}
        stage.provider.on_send = self.report_as_sent
        threading.Thread(target=self._watch, daemon=True).start()

    def report_as_sent(self, record):
        self.post_until_taken(record.sid, lambda: self.stage.provider.report(self.stage.first, record, "sent"))

    def post_until_taken(self, sid, post):
        def keep_posting():
            while not post():
                time.sleep(RETRY_SECONDS)
            self.taken_at.setdefault(sid, time.monotonic())
            self.posting.discard(sid)

        self.posting.add(sid)
        threading.Thread(target=keep_posting, daemon=True).start()

    def look(self):
        """Reads, for each address, the texts that were left to staff."""
        found = {}
        with connect(self.stage.first) as database:
            for address, text in database.execute(LEFT_TO_STAFF):
                found.setdefault(address, []).append(text)
        self.left_to_staff = found

    def look_if_possible(self):
        """Postgres may be down, or in the middle of the restore."""
        with contextlib.suppress(psycopg.OperationalError, psycopg.errors.UndefinedTable, OSError):
            self.look()

    def _watch(self):
        while True:
            time.sleep(RETRY_SECONDS)
            self.look_if_possible()
