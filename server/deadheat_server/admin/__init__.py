"""`deadheat-server admin`, which works on the store alone, beside a running server or without one."""
