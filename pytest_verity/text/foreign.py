"""The little that the checks know of languages other than English."""

from __future__ import annotations

import re

from pytest_verity.text import listed
from pytest_verity.text.patterns import pattern

# Spanish, French, German, Italian, Portuguese and Dutch, less the words that English shares.
FUNCTION_WORDS = listed(
    "el la los las un una unos unas de del al en es está están y que qué por para con se su sus "
    "lo le les une des du au aux est sont et dans sur pour avec ce cette il elle je nous vous qui "
    "d l à chez par der das den dem ein eine einen einer eines ist sind und oder mit von zu zum "
    "zur im ins für auf bei ich sie wir wird werden kann muss di della è che gli sono o os um uma "
    "da dos em na é são het een van voor op zijn cuánto cuántos cuánta cuántas cuándo cuál dónde "
    "quién cómo combien quand quel quelle quels quelles où comment wie wann wer wo welche welcher "
    "viel viele quanto quanti quando quale dove chi qual onde quem hoeveel wanneer waar"
)
NEGATORS = listed(
    "no nunca ningún ninguna sin pas jamais aucun aucune sans nicht kein keine keinen keiner nie "
    "ohne non mai senza não sem niet geen nooit zonder не нет ни inte ikke ei değil 안 못"
)
UNSPACED_NEGATION = pattern("[不没沒无無未非勿禁]|ません|ない|なかっ|않|없|ไม่")
# Particles and question words, which say nothing of the subject.
UNSPACED_GRAMMAR = pattern(
    "多少|多久|多长|什么|什麼|哪里|哪个|是否|怎么|如何|[的了吗嗎呢是为為在谁誰几幾何]"
)

CONJUNCTION = r"y|et|und|e"
# What opens a question, or a further part of one: a question word, or a verb before its subject.
_QUESTION_WORDS = (
    "cuánt[oa]s? cuándo cuál(?:es)? dónde adónde quién(?:es)? cómo qué "
    "combien quand quel(?:le)?s? où comment qui pourquoi "
    "wie wann wer wen wem wo woher wohin warum wieso welche[mnrs]? "
    "quant[oaie]s? quando qual[ei]? quais dove chi perché onde quem "
    "hoe hoeveel wanneer waar waarom welke?"
)
_OPENING_VERBS = (
    "hay puedo puede podemos debo "
    r"est-ce \w+-(?:t-)?(?:je|tu|ils?|elles?|on|nous|vous) "
    "gibt ist sind kann können muss müssen darf dürfen soll sollen wird werden "
    "posso devo"
)
OPENERS = "¿?(?:" + "|".join(f"{_QUESTION_WORDS} {_OPENING_VERBS}".split()) + ")"
ASKS = pattern(
    rf"^{OPENERS}(?!\w)|^¿|^was \w+(?:t|en)\b"  # German's "was" comes before a verb
    r"|[吗嗎谁誰哪几幾何]|多少|多久|什么|いくら|いつ|どこ",
    re.IGNORECASE,
)
# "How much?", "how long?" and the like, and the words for a price.
ASKS_FOR_NUMBER = pattern(
    r"\b(?:cuánt[oa]s?|combien|quant[oaie]s?|hoeveel|сколько"
    r"|wie (?:viele?|lange?|hoch|teuer|alt|groß|schwer|weit|oft|schnell)|hoe (?:lang|duur|oud|ver)"
    r"|precio|prezzo|preço|preis|prix|prijs|(?:cuest|cost|cust)an?o?|coûten?t?|kost(?:et|en)?)\b"
    r"|多少|多久|多长|几|幾|いくら|いくつ|何[日時年円人個歳]|얼마|몇",
    re.IGNORECASE,
)
ABSTENTION = pattern(
    r"\bno (?:lo sé|sé|(?:se )?(?:dice|indica|menciona|especifica)|(?:hay|tengo) información)\b"
    r"|\bne (?:\w+ )?(?:sais|dit|disent|précisen?t?|mentionnen?t?) pas|\bn['’]indiquen?t? pas"
    r"|\bpas (?:précisé|mentionné|indiqué|d['’]information)|\baucune information"
    r"|\bkeine (?:Angaben?|Informationen?)\b|\bweiß (?:ich |es )*nicht"
    r"|\bnicht (?:angegeben|erwähnt|genannt)\b|\bnon (?:lo so|dice|specifica|è specificato)\b"
    r"|\bnão (?:sei|diz|informa|menciona|especifica)\b|\bне (?:знаю|указан|сказано)"
    r"|不知道|[没沒未]有?(?:提到|提及|说明|說明)|无法(?:确定|回答)|[没沒]有.{0,12}(?:信息|資訊)"
    r"|[わ分]かりません|(?:記載|情報)(?:されていません|[がは]ありません)|모르겠|알 수 없",
    re.IGNORECASE,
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
_DATE = pattern(
    r"(?:(\d{4})年(?!間))(?:(\d{1,2})月(?:(\d{1,2})[日号])?)?|(\d{1,2})月(\d{1,2})[日号]"
)
_AMOUNT = pattern(
    rf"(\d[\d,.]{{0,20}}+|[零〇一二两三四五六七八九十百千]{{1,12}}+(?=[万亿億]|{UNIT.pattern}))([万亿億])?({UNIT.pattern})?"
)
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


def may_be(text: str, words: frozenset[str]) -> bool:
    """A quick test for whether a text could be in one of these languages."""
    return not (text.isascii() and FUNCTION_WORDS.isdisjoint(words) and NEGATORS.isdisjoint(words))


def western_values(text: str) -> str:
    """Spell Chinese and Japanese dates, numerals and units as the value readers know them."""
    return _AMOUNT.sub(_amount, _DATE.sub(_date, text))


def _date(found: re.Match[str]) -> str:
    year, month, day = found[1], int(found[2] or found[4] or 0), found[3] or found[5]
    name = _MONTHS[month - 1] if 1 <= month <= 12 else None
    return " " + " ".join(filter(None, (day, name, year))) + " "


def _amount(found: re.Match[str]) -> str:
    number = found[1]
    if not number[0].isdecimal():
        number = str(numeral_value(number))
    if found[2]:
        number += " myriad" if found[2] == "万" else " hundred million"
    return f"{number} {UNITS[found[3]]} " if found[3] else number + (" " if found[2] else "")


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
