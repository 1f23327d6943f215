"""Everything that the server decides. It is handed messages and the time, and does no I/O."""
