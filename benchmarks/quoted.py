"""Figures that others published. None was measured here."""

# Mean error in per cent, from Table 1 of Yuan (2017). The paper does not say which seeds it used.
YUAN_ERRORS = {
    "graph cut": 5.55,
    "random walker": 5.10,
    "NPHO (Kim, Lee and Lee)": 4.17,
    "Yuan's method": 3.83,
}

# Mean clicks to reach IoU 85 and 90 on grabcut50, from each project's README.
NETWORK_CLICKS = {"RITM": (1.42, 1.54), "FocalClick": (1.22, 1.26)}
