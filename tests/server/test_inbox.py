from deadheat_server.gateway.inbox import BUSY, MOST_WAITING, Inbox


def post(inbox, handled, count):
    """How many of these are left waiting."""
    before = len(handled)
    for number in range(before, before + count):
        inbox.put(lambda data, arrival_ms: handled.append(data), number)
    return before + count - len(handled)


def test_input_waits_for_the_tick_only_while_the_server_is_busy():
    inbox, handled, waiting = Inbox(lambda: None), [], []
    counts = [BUSY - 1] * 100 + [0, 0, 0, 0, 0, 60] * 10 + [1] * 30
    for count in counts:
        waiting.append(post(inbox, handled, count))
        inbox.tick()
    assert waiting[:100] == [0] * 100
    assert waiting[159:161] == [60, 1]
    assert waiting[-1] == 0
    assert handled == [*range(sum(counts))]


def test_what_waits_is_bounded():
    assert post(Inbox(lambda: None), [], 10 * MOST_WAITING) < MOST_WAITING
