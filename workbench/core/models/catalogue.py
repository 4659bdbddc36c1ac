"""Every model family, by name."""

from workbench.core.base.errors import InputError
from workbench.core.models.families.bayes import Bayes
from workbench.core.models.families.discriminant import Lda, Qda
from workbench.core.models.families.knn import Knn
from workbench.core.models.families.logistic import Logistic
from workbench.core.models.families.naive_bayes import NaiveBayes
from workbench.core.models.families.svm import Svm
from workbench.core.models.families.tree import Tree
from workbench.core.models.model import Model
from workbench.core.models.settings import Settings, Value

_FAMILIES: tuple[type[Model], ...] = (Logistic, Knn, NaiveBayes, Tree, Svm, Lda, Qda, Bayes)
CATALOGUE = {each.name: each for each in _FAMILIES}
# The order of training, so that the first results come soon.
QUICKEST_FIRST = tuple(each.name for each in (NaiveBayes, Lda, Logistic, Qda, Tree, Knn, Svm, Bayes))


def family(name: str) -> type[Model]:
    if name not in CATALOGUE:
        raise InputError(f"There is no model named “{name}”. The models are: {', '.join(CATALOGUE)}.")
    return CATALOGUE[name]


def label_of(name: str) -> str:
    """A model's name for people; an existing score goes by its column's name."""
    return CATALOGUE[name].label if name in CATALOGUE else name


def checked_settings(name: str, given: Settings) -> dict[str, Value]:
    declared = {setting.name.lower(): setting for setting in family(name).settings}
    for key in given:
        if key.lower() not in declared:
            known = ", ".join(setting.name for setting in declared.values())
            raise InputError(f"{name} has no setting “{key}”. Its settings are: {known}.")
    return {declared[key.lower()].name: declared[key.lower()].parse(value) for key, value in given.items()}
