"""Numbers as a figure prints them."""

import math

SIGNIFICANT_DIGITS = 5
PLAIN_FROM, PLAIN_BELOW = 1e-4, 1e12


def written(value: float, digits: int = SIGNIFICANT_DIGITS) -> str:
    """Rounds the decimals only, so that a loss of 18,036,530 reads as it does in a lesson."""
    if value == 0:
        return "0"
    if PLAIN_FROM <= abs(value) < PLAIN_BELOW:
        decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
        text = f"{value:,.{decimals}f}"
        text = text.rstrip("0").rstrip(".") if decimals else text
    else:
        mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
        text = f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}" if exponent else mantissa
    return text.replace("-", "−")


def computed(value: float) -> str:
    """A result of arithmetic, without the rounding dust that an exact fit leaves in place of zero."""
    digits = 3 if abs(value) >= PLAIN_BELOW else 7 if abs(value) >= 100 else SIGNIFICANT_DIGITS
    return written(0 if abs(value) < 1e-11 else value, digits)


def per_cent(share: float) -> str:
    return written(round(100 * share, 1)) + "%"
