"""What a turn costs in WhatsApp messages and in tokens, over the deli's chats that tests/test_deli_chats.py replays."""

import json
import sys
from collections import Counter

import pytest

CHARACTERS_A_TOKEN = 3  # an estimate, because only the live API counts tokens
counted = Counter()


def tokens(*parts):
    return len(json.dumps(parts, ensure_ascii=False)) / CHARACTERS_A_TOKEN


class Counting:
    """A pytest plugin, which reads what the stand-ins got in each chat."""

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item):
        from conversations.models import Turn

        yield
        claude, twilio = item.funcargs["claude"], item.funcargs["twilio"]
        counted["chats"] += 1
        counted["turns"] += Turn.objects.count()
        counted["with the model"] += Turn.objects.exclude(model="").count()
        counted["messages"] += len(twilio.records)
        counted["calls"] += len(claude.seen)
        counted["checks"] += len(claude.checks)
        for request in claude.seen:
            for_everybody, for_this_customer = request.body["system"]
            counted["cached"] += tokens(request.body["tools"], for_everybody)
            counted["uncached"] += tokens(for_this_customer, request.body["messages"])
        counted["checker"] += sum(tokens(check.instructions, check.facts, check.subject) for check in claude.checks)


if failed := pytest.main(["-q", "tests/test_deli_chats.py::test_a_chat_ends_as_it_should"], plugins=[Counting()]):
    sys.exit(failed)
print(f"{counted['chats']} chats, {counted['turns']} turns, {counted['messages']} messages sent")
print(f"messages a turn: {counted['messages'] / counted['turns']:.2f}")
print(f"each of the {counted['with the model']} turns that need the model:")
each = {name: count / counted["with the model"] for name, count in counted.items()}
print(f"  {each['calls']:.2f} calls to the agent, and {each['checks']:.2f} to the checker")
print(f"  the agent reads {each['cached']:.0f} tokens that are the same for everybody, and {each['uncached']:.0f} more")
print(f"  the checker reads {each['checker']:.0f} tokens")
