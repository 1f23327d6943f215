"""The desktop client's sockets: the session's driver, its thread, the HTTP API and LAN discovery."""
