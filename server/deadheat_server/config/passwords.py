"""Keeping the password in a store's URL out of logs and messages."""

import re

# The pattern for a URL's credentials is greedy, since people leave "@" and "/" in a password unescaped.
_CREDENTIALS = re.compile(r"(?<=://)\S*@")
_PASSWORD_OPTION = re.compile(r"(?<=password=)[^&\s]+", re.IGNORECASE)


def without_passwords(text: str) -> str:
    return _PASSWORD_OPTION.sub("***", _CREDENTIALS.sub("***@", text))
