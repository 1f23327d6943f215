"""Data and its formats: MessagePack, migrations of stored formats, and Unicode's table of look-alike letters."""
