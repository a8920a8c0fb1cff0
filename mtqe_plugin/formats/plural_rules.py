"""Plural rules written as gettext writes them, for formats that number their forms."""

import gettext
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from babel import localedata

from mtqe_plugin.languages import base_language

# As in msgfmt: a form for at most this many of the numbers to 1000 need not show the number.
_FEW_NUMBERS = 4
_SLAVIC_FEW = "n%10>=2 && n%10<=4 && (n%100<10 || n%100>19)"
# Qt Linguist has rules of its own, which differ from CLDR's in the number and order of the forms.
_QT_RULES = {
    "0": "bi bo dz fa fj gn hu id ja jv ko ms my na om su th tr tt vi yo za zh",
    "n!=1": "af am as az bg bn ca da de el en eo es et eu fi fo fy gl gu ha he hi it ka kk km kn ku ky la lb ml mn mr "
    "nb ne nl nn no or pa ps pt si so sq sv sw ta te tg tk ug ur uz xh yi zu",
    "n>1": "br fil fr hy pt-BR ti wa",
    "n%10==1 && n%100!=11 ? 0 : 1": "is",
    "n%10==1 && n%100!=11 ? 0 : n!=0 ? 1 : 2": "lv",
    "n==1 ? 0 : n==2 ? 1 : 2": "dv ga gv ik iu mi sa se sm",
    "n==1 ? 0 : n>=2 && n<=4 ? 1 : 2": "cs sk",
    "n%10==1 ? 0 : n%10==2 ? 1 : 2": "mk",
    "n%10==1 && n%100!=11 ? 0 : n%10!=0 && (n%100<10 || n%100>19) ? 1 : 2": "lt",
    f"n%10==1 && n%100!=11 ? 0 : {_SLAVIC_FEW} ? 1 : 2": "be bs hr ru sr uk",
    f"n==1 ? 0 : {_SLAVIC_FEW} ? 1 : 2": "pl",
    "n==1 ? 0 : n==0 || (n%100>=1 && n%100<=19) ? 1 : 2": "ro",
    "n==1 || n==11 ? 0 : n==2 || n==12 ? 1 : n>2 && n<20 ? 2 : 3": "gd",
    "n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3": "sl",
    "n==1 ? 0 : n==0 || (n%100>=1 && n%100<=10) ? 1 : n%100>=11 && n%100<=19 ? 2 : 3": "mt",
    "n==0 ? 0 : n==1 ? 1 : n>=2 && n<=5 ? 2 : n==6 ? 3 : 4": "cy",
    "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5": "ar",
}
_QT_RULE_OF = {language: rule for rule, languages in _QT_RULES.items() for language in languages.split()}


@dataclass(frozen=True)
class PluralRule:
    singular_form: int | None
    numbers_of_form: dict[int, list[int]]  # of those up to 1000

    def only_for(self, form: int) -> tuple[int, ...] | None:
        numbers = self.numbers_of_form.get(form, [])
        return tuple(numbers) if len(numbers) <= _FEW_NUMBERS else None


@lru_cache(maxsize=256)
def plural_rule(expression: str) -> PluralRule | None:
    """None where the expression is malformed."""
    numbers_of_form = defaultdict(list)
    try:
        form_of = gettext.c2py(expression.strip())
        for number in range(1001):
            numbers_of_form[int(form_of(number))].append(number)
    except (ValueError, ArithmeticError, SyntaxError):
        return None
    return PluralRule(int(form_of(1)) if len(numbers_of_form) > 1 else None, dict(numbers_of_form))


def qt_rule(language: str | None) -> PluralRule | None:
    expression = language and (_QT_RULE_OF.get(language) or _QT_RULE_OF.get(base_language(language)))
    return plural_rule(expression) if expression else None


def has_too_few_forms(rule: PluralRule, language: str) -> bool:
    """Under three, where both Qt and CLDR give more. Catalogues rightly differ between one and two, and past three."""
    count, usual, base = len(rule.numbers_of_form), qt_rule(language), base_language(language)
    if not usual or not count < 3 <= len(usual.numbers_of_form) or not localedata.exists(base):
        return False
    category_of = localedata.load(base).get("plural_form")
    return category_of is not None and len(set(map(category_of, range(200)))) >= 3
