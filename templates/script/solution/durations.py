import re

UNITS = {"d": 86400, "h": 3600, "m": 60, "s": 1}


def seconds(text):
    if not re.fullmatch(r"([0-9]+[dhms])+", text):
        raise ValueError(f"not a duration: {text!r}")
    total = 0
    for number, unit in re.findall(r"([0-9]+)([dhms])", text):
        total += int(number) * UNITS[unit]
    return total
