"""What a column's name says about it."""

import re
from functools import lru_cache

_KEY = "id|ids|key|uuid|guid|identifier"
_NUMBERED = f"{_KEY}|no|nr|nbr|num|number|code|ref"
_PERSON = "patient|subject|participant|customer|cust|client|user|member|employee|student|respondent|applicant|borrower"
_GROUP = "person|pat|subj|account|acct|household|family|policy|company|firm|device|machine|animal|donor|player|entity"
_FOREIGN = "kunden?|klant|cliente|paciente|paziente|patienten|mitglieds?|haushalts?|personen|usuario|hogar|konto"
_UNIT = (
    f"{_PERSON}|{_GROUP}|{_FOREIGN}|hh|sensor|vehicle|driver|speaker|author|reviewer|visitor|guest|buyer|seller"
    "|merchant|card|litter|mouse|child|mother|serial|session|case|email|name|username"
)
_SHARED = (
    "region|state|province|country|city|town|county|district|area|zone|zip|zipcode|postal|postcode|plz|location"
    "|product|produkt|producto|produit|prod|item|article|artikel|sku|ean|upc|gtin|isbn|asin|material|brand|model|make"
    "|store|shop|branch|filiale|department|dept|category|type|diagnosis|diag|icd|occupation|job|industry|campaign"
    "|origin|dest|destination|route|airport|flight|bundesland|stadt|ort|age|year|month|week|day|hour|time|period"
)
_CODED = (
    "type|category|class|status|source|disposition|reason|group|region|state|country|city|county|district|area|zone"
    "|zip|zipcode|postal|postcode|plz|diagnosis|product|item|store|branch|department|channel|plan|campaign|code"
)
_OUTCOME = "target|label|class|outcome|y|response|churn|churned|default|defaulted|readmitted|fraud|survived|attrition"


_PERIODS = {
    "year": "year|yr|yyyy|jahr|année|annee|año|anno|ano|jaar",
    "month": "month|mon|mo|mm|mth|monat|mois|mes|mese|maand",
}
_NO_EVENT = (
    r"birth\w*|b ?day|bdate|yob|d o b|geb|geburts\w*|geboorte\w*|nascimento|urodzenia"
    r"|death|died|dod|last|latest|next|prev\w*|updated?|modified|built|founded|manufactur\w*|model|graduat\w*"
    r"|expir\w*|exp|due|until|end|ended|maturity|closed?|closing|cancel\w*|terminat\w*|churn\w*|exit|left|resolved"
)
_EVENT = (
    r"event|order|transaction|visit|admission|admit\w*|appointment|application|applied|purchase|sale|invoice|claim"
    r"|booking|encounter|observation|observed|snapshot|report\w*|created|issued?|arrival|trade|trading"
)


@lru_cache(maxsize=4096)
def _words(name: str) -> str:
    """In lower case, with single spaces: customerID is "customer id"."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _says(pattern: str, name: str) -> bool:
    return bool(re.fullmatch(pattern, _words(name)))


def is_index_name(name: str) -> bool:
    return _says(r"|#|column 1|unnamed \d+|(row ?)?(index|idx|names?|n[or]|num|number)(?<!name)|row|obs|sl? no", name)


def names_a_person(name: str) -> bool:
    """Such as patient_nbr or subject: someone who may have several rows."""
    who = f"{_PERSON}|{_GROUP}|{_FOREIGN}"
    return _says(rf"id|pid|mrn|{_PERSON}|(.* )?({who}) ?({_NUMBERED}|nummer)|id ({who})", name)


def names_a_unit(name: str) -> bool:
    """Such as household or device, which may as well hold a kind of one."""
    return _says(rf"(.* )?({_UNIT})( ?({_NUMBERED}|name))?", name)


def names_something_shared(name: str) -> bool:
    """Such as region or product_code: what unrelated cases have in common."""
    is_shared = _says(rf"(.* )?({_SHARED})s? ?({_NUMBERED}|nummer|name)?( \d+)?|id ({_SHARED})", name)
    return is_shared or names_a_code(name)


def could_name_a_key(name: str) -> bool:
    """Such as RID or Vertragsnummer, but also paid."""
    return _says(r"\w*(id|nr|nummer)", name)


def names_a_key(name: str) -> bool:
    return _says(rf"(.* )?({_KEY})|id .*", name)


def names_an_identifier(name: str) -> bool:
    return names_a_person(name) or names_a_key(name) or _says(rf"(.* )({_NUMBERED})", name)


def names_a_code(name: str) -> bool:
    """Such as admission_type_id or postcode: a label that unrelated cases share."""
    is_code = _says(rf"(.* )?(({_CODED}) ({_KEY})|code|zip|zipcode|postcode|plz)", name)
    return is_code and not names_a_person(name)


def names_a_diagnosis(name: str) -> bool:
    """Such as icd9, whose codes look like decimals."""
    return _says(r"(.* )?icd ?(9|10)( ?cm)?( code)?( \d+)?|icd|(icd|diagnosis|diag|dx) code( ?\d+)?", name)


def names_a_trait(name: str) -> bool:
    """Such as sex or age_band: what an audit of subgroups usually starts with."""
    return _says(r"(.* )?(sex|gender|race|ethnic\w*|age|age ?(group|band|range|cat\w*))( .*)?", name)


def names_a_date(name: str) -> bool:
    return _says(r"(.* )?(date|datum|fecha|dob|datetime|timestamp)( .*)?", name)


def names_a_birth(name: str) -> bool:
    return _says(r"(.* )?(dob|born|birth|birthdate|birthday|geburtsdatum|naissance|nacimiento|nascita)( .*)?", name)


def names_an_event(name: str) -> bool:
    """Such as order_date, or just date."""
    return _says(rf"date|datum|fecha|day|time|timestamp|datetime|month|period|(.* )?({_EVENT}) ?(date)?( .*)?", name)


def names_no_event(name: str) -> bool:
    """A birth, or a date such as last_login or closed_on that moves with the outcome."""
    is_period = _says(r"(.* )?(period|month|week|quarter|year) end(ed)?( date)?", name)
    return names_a_birth(name) or (_says(rf"(.* )?({_NO_EVENT}) ?(date)?( .*)?", name) and not is_period)


def names_a_period(name: str) -> bool:
    months = _PERIODS["month"]
    return _says(rf"(.* )?({months}|date|periode?|week|quarter|cohort|vintage|ym|yyyymm|yearmonth)( .*)?", name)


def subject_of(name: str, period: str) -> str | None:
    """What the year or the month is of: "order" for order_year, and "" for year. None if it names no such period."""
    words = _words(name).split()
    rest = [word for word in words if not re.fullmatch(_PERIODS[period], word)]
    return " ".join(word for word in rest if word not in ("of", "num", "no", "name")) if rest != words else None


def names_a_duration(name: str) -> bool:
    return _says(r"(.* )?(duration|length|elapsed|wait|waiting|spent|taken|delay|dauer|durée|duración)( .*)?", name)


def names_a_contact(name: str) -> bool:
    """Such as full_name or street_address, but not product_name."""
    who = f"{_PERSON}|{_FOREIGN}|person|full|first|last|middle|given|family|maiden|contact|owner|doctor|agent"
    where = "address|addr|adresse|anschrift|dirección|street|strasse|straße|e ?mail|phone|mobile|telephone|url|iban"
    return _says(rf"name|nom|nombre|surname|(vor|nach)name|(.* )?({who}) ?name|(.* )?({where})( line)?( ?\d)?", name)


def names_prose(name: str) -> bool:
    prose = "title|subject|headline|description|desc|text|comment|note|review|summary|message|reason|product|item"
    return _says(rf"(.* )?({prose})s?( .*)?", name)


def names_an_outcome(name: str) -> bool:
    return _says(rf"(is |has )?({_OUTCOME})", name)
