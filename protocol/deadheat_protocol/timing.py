"""The time limits that both sides count on."""

TICK_HZ = 60

NEVER = 2**53
"""A match time that no match reaches."""
REWIND_MS = 500
"""The oldest timestamp that the server accepts on a move. Game state older than this is final."""

SETTLE_MS = 1000
"""Time for a move to reach the server, and for the news to reach every other player."""

AHEAD_MS = 50
"""How far after its arrival at the server a move may be stamped, to allow for clock error."""

MOST_LEAD_MS = 80
"""The furthest that a client draws ahead of the match clock, to allow for the delay of its screen and input."""

COUNTDOWN_MS = 3000
ACCEPT_MS = 10_000
CHALLENGE_MS = 30_000

AWAY_MS = 15_000
"""How long a player may be disconnected from a match before they forfeit."""

SILENCE_MS = 1500
"""After this long without a message in a match, a client dials again and a seat is shown as away."""

LOBBY_PING_MS = 10_000

GREETING_MS = 5000
"""How long a new connection has to send a request, to log in or to claim a seat."""

MATCH_SILENCE_MS = 5000
LOBBY_SILENCE_MS = 30_000
"""The server closes a connection that has answered no ping for this long."""
