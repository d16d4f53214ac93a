"""Names as they are compared: without case, accents or punctuation."""

import re

from anyascii import anyascii


def fold(name: str) -> str:
    """'Luka Dončić' and 'LUKA  DONCIC' give the same; so do 'A.J. Greer' and 'AJ Greer'."""
    joined = re.sub(r"[.'`]", "", anyascii(name).lower())
    return " ".join(re.findall(r"[a-z0-9]+", joined))
