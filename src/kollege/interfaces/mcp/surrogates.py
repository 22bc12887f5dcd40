"""Half a character, as JavaScript sends when it has cut a text in the middle of an emoji."""

import re

# Escaped backslashes and whole pairs come first, so that neither is mistaken for a lone half.
_ESCAPE = re.compile(rb"\\(?:\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(u[dD][89a-fA-F][0-9a-fA-F]{2}))")


def lone_surrogates_as_nul(body: bytes) -> bytes:
    """The SDK would answer only "Parse error". As NUL they get as far as validation, which names the field."""
    return _ESCAPE.sub(lambda match: rb"\u0000" if match[1] else match[0], body)
