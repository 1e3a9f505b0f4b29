"""English grammar words: closed classes, number words and verb forms."""

from __future__ import annotations

from pytest_verity.text import listed, ranked

BE = listed("am is are was were be been being")
MODALS = listed("can could may might must shall should will would")
AUXILIARIES = (BE - {"be", "been", "being"}) | MODALS | listed("has have had do does did")
DETERMINERS = listed("a an the this that these those my your our their his her its each any")
PRONOUNS = listed("it they he she this these those its their his her both them him")
PREPOSITIONS = listed(
    "of in on at for to from by with into onto as per via about through during within across "
    "between among upon around throughout than up out off over under down"
)
QUESTION_WORDS = listed("what which who whom whose when where why how whether")
NEGATORS = listed("not no never none neither nor nobody nothing nowhere without non")

FUNCTION_WORDS = (
    BE | AUXILIARIES | DETERMINERS | PRONOUNS | PREPOSITIONS | QUESTION_WORDS
) | listed(
    "i me we us you mine yours ours there here and or but so yet if then also too very just "
    "however though although while whereas please yes such ones one own itself themselves "
    "someone anyone something anything additionally furthermore moreover indeed really simply "
    "once unfortunately fortunately exactly having get gets got getting therefore thus hence "
    "mr mrs ms mx dr prof"
)

_TENS = ranked("twenty thirty forty fifty sixty seventy eighty ninety", 2)
NUMBERS = {name: 10 * tens for name, tens in _TENS.items()} | ranked(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
    0,
)
ORDINALS = ranked(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    1,
)

_IRREGULAR_FORMS = (
    "begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, "
    "choose chose chosen, come came, drink drank, drive drove driven, eat ate eaten, "
    "fall fell fallen, feed fed, find found, fly flew flown, forbid forbade forbidden, "
    "freeze froze frozen, give gave given, go goes went gone, grow grew grown, hear heard, "
    "hold held, keep kept, know knew known, lead led, leave left, lend lent, lose lost, make made, "
    "mean meant, meet met, pay paid, rise rose risen, run ran, say said, see saw seen, sell sold, "
    "send sent, shrink shrank, sing sang sung, sink sank sunk, speak spoke spoken, spend spent, "
    "stand stood, steal stole stolen, take took taken, teach taught, tell told, think thought, "
    "wear wore worn, win won, withdraw withdrew withdrawn, write wrote written, become became, "
    "show shown, die died"
)
IRREGULAR = {
    form: forms.split()[0] for forms in _IRREGULAR_FORMS.split(",") for form in forms.split()[1:]
}
