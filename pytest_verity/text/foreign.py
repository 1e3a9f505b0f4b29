"""Number words, numerals and units of languages other than English."""

from __future__ import annotations

from pytest_verity.text.patterns import pattern

# Particles and question words, which say nothing of the subject.
UNSPACED_GRAMMAR = pattern(
    "多少|多久|多长|什么|什麼|哪里|哪个|是否|怎么|如何|[的了吗嗎呢是为為在谁誰几幾何]"
)

# Two to ten, and the round numbers, less the words that English shares.
NUMBERS = {
    name: number
    for number, names in {
        2: "dos deux zwei dois duas twee", 3: "tres trois drei tre três drie",
        4: "cuatro quatre vier quattro quatro", 5: "cinco cinq fünf cinque vijf",
        6: "seis sechs zes", 7: "siete sieben sette sete zeven", 8: "ocho huit acht oito",
        9: "nueve neuf neun nove negen", 10: "diez dix zehn dieci dez tien",
        12: "doce douze zwölf dodici doze twaalf", 14: "catorce quatorze vierzehn",
        15: "quinze fünfzehn quindici", 20: "veinte vingt zwanzig vinte twintig",
        30: "treinta trente dreißig trinta dertig", 100: "cien hundert cem honderd",
    }.items()
    for name in names.split()
}  # fmt: skip

_DIGITS = dict(zip("零〇一二两三四五六七八九", (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_POWERS = {"十": 10, "百": 100, "千": 1000}
UNITS = {
    "个月": "months", "ヶ月": "months", "か月": "months", "個月": "months", "小时": "hours",
    "時間": "hours", "分钟": "minutes", "分間": "minutes", "日間": "days", "年間": "years",
    "週間": "weeks", "天": "days", "日": "days", "周": "weeks", "年": "years", "美元": "USD",
    "元": "CNY", "円": "JPY", "公斤": "kg", "公里": "km",
}  # fmt: skip
UNIT = pattern("|".join(UNITS))
NUMERAL = pattern("[零〇一二两三四五六七八九十][零〇一二两三四五六七八九十百千万]{0,15}")


def numeral_value(numeral: str) -> int:
    """The value of a Chinese or Japanese numeral: 三百二十 is 320."""
    myriads = total = digit = 0
    for character in numeral:
        if character == "万":
            myriads, total, digit = (total + digit) * 10_000, 0, 0
        elif character in _POWERS:
            total, digit = total + (digit or 1) * _POWERS[character], 0
        else:
            digit = digit * 10 + _DIGITS[character]
    return myriads + total + digit
