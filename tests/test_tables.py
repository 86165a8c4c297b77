from django.db import connection
from django.utils import timezone

from conversations.models import Marker
from skills_app.waiting import in_thread
from tests import tables


def test_rows_are_put_back_although_a_server_adds_one_of_them_at_that_moment(shop):
    Marker.put("chore:one", copied := timezone.now())
    rows = tables.copy()
    Marker.objects.filter(name="chore:one").delete()
    added = []

    def then_add_it(execute, sql, *arguments):
        result = execute(sql, *arguments)
        if sql.startswith("DELETE") and not added:
            added.append(in_thread(lambda: Marker.put("chore:one", timezone.now())).result())
        return result

    with connection.execute_wrapper(then_add_it):
        tables.put_back(rows)

    assert (len(added), Marker.time_of("chore:one")) == (1, copied)
