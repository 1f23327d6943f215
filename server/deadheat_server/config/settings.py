"""Every setting of the server. Each is a flag, a TOML key and an environment variable."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from deadheat_protocol.wire.login import DEFAULT_PORT


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A server's settings. Each field's description is also its line in the command's help."""

    host: Annotated[str, Meta(description="the address to listen on")] = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535, description="the port to listen on; 0 takes a free one")] = DEFAULT_PORT
    lan: Annotated[bool, Meta(description="listen on every interface and announce the server")] = False
    name: Annotated[str, Meta(min_length=1, max_length=40, description="the name that players see")] = "Dead Heat"
    about: Annotated[
        str | None,
        Meta(description="a text file for /about: a welcome, rules and a contact; its start shows in the lobby"),
    ] = None
    announce: Annotated[
        tuple[str, ...], Meta(description="an Apprise URL to which the server's news is sent; may be repeated")
    ] = ()
    language: Annotated[str, Meta(description="the language of announcements")] = "en"
    store: Annotated[
        str | None, Meta(description="a redis:// or rediss:// URL, or a SQLite file (default: in the data folder)")
    ] = None
    data_dir: Annotated[
        str | None, Meta(description="the folder for the outbox and the default store (default: the user's own)")
    ] = None
    volatile_store: Annotated[
        bool, Meta(description="accept a Redis that can lose acknowledged writes, or will not say whether it can")
    ] = False
    public_url: Annotated[str | None, Meta(description="the URL at which players reach this process")] = None
    trusted_proxy: Annotated[
        tuple[str, ...], Meta(description="a network whose X-Forwarded-For is believed; may be repeated")
    ] = ()
    role: Annotated[
        Literal["all", "lobby", "match"], Meta(description="the part to play; lobby and match need a Redis store")
    ] = "all"
    match_seconds: Annotated[int, Meta(ge=0, le=3600, description="cap the length of a match; 0 is no cap")] = 0
    seed: Annotated[
        Annotated[int, Meta(ge=0)] | None, Meta(description="make the sequence of match seeds repeatable")
    ] = None
    snapshot_hz: Annotated[int, Meta(ge=2, le=60, description="snapshots a second")] = 2
    max_connections: Annotated[int, Meta(ge=1, description="connections to this process")] = 10_000
    max_matches: Annotated[int, Meta(ge=1, description="matches in this process")] = 1000
    max_address_connections: Annotated[
        int, Meta(ge=1, description="lobby connections from one address; loopback is exempt")
    ] = 600
    max_new_identities: Annotated[
        int, Meta(ge=1, description="new players an hour from one address, with a public URL")
    ] = 600
    max_new_tournaments: Annotated[
        int, Meta(ge=1, description="new tournaments an hour from one address, with a public URL")
    ] = 10
    max_pair_matches: Annotated[
        int, Meta(ge=1, description="rated matches of a game an hour between the same two players")
    ] = 10
    rate_same_address: Annotated[
        bool, Meta(description="with a public URL, rate matches between two seats at one address")
    ] = False
    moderator_secret: Annotated[
        Annotated[str, Meta(min_length=16, max_length=200)] | None,
        Meta(description="turn on the moderator's page at /moderate, with this secret"),
    ] = None
    keep_replays: Annotated[
        int, Meta(ge=1, le=10**9, description="how many replays of matches, and how many of daily tries, to keep")
    ] = 20_000
    log_format: Annotated[Literal["text", "json"], Meta(description="how logs are written")] = "text"
