"""Units of measure: each spelling with its kind, and its size in that kind's base unit."""

from __future__ import annotations

from typing import NamedTuple


class Unit(NamedTuple):
    """Units of one `system` convert exactly; others only roughly, and currencies not at all."""

    kind: str
    size: float
    system: str = ""
    zero: float = 0.0


DAY = 86400.0
_MONTH = 365.25 * DAY / 12

_TABLE: list[tuple[Unit, str]] = [
    (Unit("percent", 1), "% percent percentage pct prozent"),
    (Unit("points", 1), "pp"),
    (Unit("money", 1, "$"), "$ usd dollar dólares buck"),
    (Unit("money", 0.01, "$"), "cent ¢"),
    (Unit("money", 1, "€"), "€ eur euro"),
    (Unit("money", 1, "£"), "£ gbp"),
    (Unit("money", 0.01, "£"), "pence"),
    (Unit("money", 1, "¥"), "¥ jpy yen cny yuan rmb"),
    (Unit("money", 1, "₹"), "₹ inr rupee"),
    (Unit("money", 1, "chf"), "chf franc"),
    (Unit("money", 1, "cad"), "cad"),
    (Unit("money", 1, "aud"), "aud"),
    (Unit("money", 1, "kr"), "kr sek nok dkk kronor kroner crown"),
    (Unit("duration", 0.001), "ms millisecond"),
    (Unit("duration", 1), "sec second"),
    (Unit("duration", 60), "min minute minuto minuten minuti"),
    (Unit("duration", 3600), "h hr hour hora heure stunde stunden"),
    (Unit("duration", DAY), "day night día jour tag tage tagen giorni dia"),
    (Unit("duration", 7 * DAY), "wk week semana semaine woche wochen"),
    (Unit("duration", 14 * DAY), "fortnight"),
    (Unit("duration", _MONTH, "calendar"), "month mes meses mois monat monate monaten mesi"),
    (Unit("duration", 12 * _MONTH, "calendar"), "yr year año ans jahr jahre jahren anni annum"),
    (Unit("duration", 120 * _MONTH, "calendar"), "decade"),
    (Unit("length", 0.001), "mm millimetre millimeter"),
    (Unit("length", 0.01), "cm centimetre centimeter"),
    (Unit("length", 1), "m metre meter"),
    (Unit("length", 1000), "km kilometre kilometer"),
    (Unit("length", 0.0254, "imperial"), "inch inches"),
    (Unit("length", 0.3048, "imperial"), "ft foot feet"),
    (Unit("length", 0.9144, "imperial"), "yd yard"),
    (Unit("length", 1609.344, "imperial"), "mi mile"),
    (Unit("mass", 1e-6), "mcg μg microgram"),
    (Unit("mass", 0.001), "mg milligram"),
    (Unit("mass", 1), "g gram"),
    (Unit("mass", 1000), "kg kilo kilogram"),
    (Unit("mass", 1e6), "tonne ton"),
    (Unit("mass", 28.349523125, "imperial"), "oz ounce"),
    (Unit("mass", 453.59237, "imperial"), "lb pound"),
    (Unit("volume", 0.001), "ml millilitre milliliter"),
    (Unit("volume", 1), "l litre liter"),
    (Unit("volume", 0.0049289216, "imperial"), "tsp teaspoon"),
    (Unit("volume", 0.0147867648, "imperial"), "tbsp tablespoon"),
    (Unit("volume", 3.785411784, "imperial"), "gal gallon"),
    (Unit("data", 1e3), "kb kilobyte"),
    (Unit("data", 1e6), "mb megabyte"),
    (Unit("data", 1e9), "gb gigabyte"),
    (Unit("data", 1e12), "tb terabyte"),
    (Unit("bandwidth", 1e6), "mbps"),
    (Unit("bandwidth", 1e9), "gbps"),
    (Unit("speed", 1), "kph kmh"),
    (Unit("speed", 1.609344, "imperial"), "mph"),
    (Unit("power", 1), "w watt"),
    (Unit("power", 1e3), "kw kilowatt"),
    (Unit("power", 1e6), "mw megawatt"),
    (Unit("energy", 1), "kwh"),
    (Unit("energy", 1e3), "mwh"),
    (Unit("voltage", 1), "v volt"),
    (Unit("frequency", 1), "hz hertz"),
    (Unit("frequency", 1e6), "mhz"),
    (Unit("frequency", 1e9), "ghz"),
    (Unit("loudness", 1), "db decibel"),
    (Unit("pressure", 1), "bar"),
    (Unit("pressure", 0.0689476, "imperial"), "psi"),
    (Unit("temperature", 1), "c celsius centigrade"),
    (Unit("temperature", 5 / 9, "imperial", -160 / 9), "f fahrenheit"),
]

UNITS = {
    spelling + plural: unit
    for unit, spellings in _TABLE
    for spelling in spellings.split()
    for plural in (("", "s") if len(spelling) > 1 else ("",))
}

MAGNITUDES = {
    "dozen": 12, "hundred": 1e2, "thousand": 1e3, "k": 1e3, "myriad": 1e4, "lakh": 1e5,
    "million": 1e6, "mn": 1e6, "millones": 1e6, "millions": 1e6, "millionen": 1e6, "crore": 1e7,
    "billion": 1e9, "bn": 1e9, "trillion": 1e12, "mio": 1e6, "milliarden": 1e9, "milliards": 1e9,
    "万": 1e4, "亿": 1e8, "億": 1e8,
}  # fmt: skip

# The period of a rate, as "monthly fee" gives it.
PERIODS = {
    "hourly": UNITS["hour"].size,
    "daily": DAY,
    "nightly": DAY,
    "weekly": 7 * DAY,
    "monthly": _MONTH,
    "quarterly": 3 * _MONTH,
    "yearly": 12 * _MONTH,
    "annual": 12 * _MONTH,
    "annually": 12 * _MONTH,
}

# In English, Spanish, French, German, Italian, Portuguese and Dutch.
_MONTH_NAMES = [
    "january jan enero janvier januar gennaio janeiro januari",
    "february feb febrero février februar febbraio fevereiro februari",
    "march mar marzo märz março maart",
    "april apr abril avril aprile",
    "may mayo mai maggio maio",
    "june jun junio juin juni giugno junho",
    "july jul julio juillet juli luglio julho",
    "august aug agosto août",
    "september sep sept septiembre septembre settembre setembro",
    "october oct octubre octobre oktober ottobre outubro",
    "november nov noviembre novembre novembro",
    "december dec diciembre décembre dezember dicembre dezembro",
]
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
