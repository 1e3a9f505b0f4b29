"""The little that the rules know of languages other than English."""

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
# The words by which a lead-in denies or forbids the items of its list.
DENIALS = (
    "nunca|pas|jamais|interdite?s?|nicht|nie|niemals|keine?|verboten|untersagt|vietat[oaie]|não|"
    "proibid[oa]s?|niet|nooit|verboden|не|нельзя|запрещен[оаы]?"
)
UNSPACED_DENIALS = "禁止|严禁|不得|不要|不可|不能|不包|不支持|[请切]勿|ません|ないで|금지"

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


def may_be(text: str, words: frozenset[str]) -> bool:
    """A quick test for whether a text could be in one of these languages."""
    return not (text.isascii() and FUNCTION_WORDS.isdisjoint(words) and NEGATORS.isdisjoint(words))
