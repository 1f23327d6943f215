from deadheat_server.gateway.inbox import BUSY, MOST_WAITING, Inbox


def post(inbox, handled, count):
    """How many of these are left waiting."""
    before = len(handled)
    for number in range(before, before + count):
        inbox.put(lambda data, arrival_ms: handled.append(data), number)
    return before + count - len(handled)


def test_input_waits_for_the_tick_only_while_the_server_is_busy():
    inbox, handled, waiting = Inbox(lambda: None), [], []
    for count in (3, 3, 20, 20, 0, 0, 3):
        waiting.append(post(inbox, handled, count))
        inbox.tick()
    assert waiting == [0, 0, 14, 20, 0, 0, 0]
    assert handled == [*range(49)]


def test_what_waits_is_bounded():
    assert post(Inbox(lambda: None), [], BUSY + 10 * MOST_WAITING - 1) == MOST_WAITING - 1
