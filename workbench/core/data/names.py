"""What a column's name says about it."""

import re

_KEY = "id|ids|key|uuid|guid|identifier"
_NUMBERED = f"{_KEY}|no|nr|nbr|num|number|code|ref"
_PERSON = "patient|subject|participant|customer|cust|client|user|member|employee|student|respondent|applicant|borrower"
_GROUP = "person|pat|subj|account|acct|household|family|policy|company|firm|device|machine|animal|donor|player|entity"
_CODED = (
    "type|category|class|status|source|disposition|reason|group|region|state|country|city|county|district|area|zone"
    "|zip|zipcode|postal|postcode|plz|diagnosis|product|item|store|branch|department|channel|plan|campaign|code"
)
_OUTCOME = "target|label|class|outcome|y|response|churn|churned|default|defaulted|readmitted|fraud|survived|attrition"


def _says(pattern: str, name: str) -> bool:
    """The name is matched as lower-case words with single spaces: customerID is "customer id"."""
    words = re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return bool(re.fullmatch(pattern, " ".join(words)))


def is_index_name(name: str) -> bool:
    return _says(r"|#|column 1|unnamed \d+|(row ?)?(index|idx|names?|n[or]|num|number)(?<!name)|row|obs|sl? no", name)


def names_a_person(name: str) -> bool:
    """Such as patient_nbr or subject: someone who may have several rows."""
    return _says(rf"id|pid|mrn|{_PERSON}|(.* )?({_PERSON}|{_GROUP}) ?({_NUMBERED})|id ({_PERSON}|{_GROUP})", name)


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


def names_an_outcome(name: str) -> bool:
    return _says(rf"(is |has )?({_OUTCOME})", name)
