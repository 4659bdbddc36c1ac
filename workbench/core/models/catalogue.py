"""Every model family, by name."""

from workbench.core.base import InputError
from workbench.core.models.families.additive import Additive
from workbench.core.models.families.bayes import Bayes
from workbench.core.models.families.blend import Blend
from workbench.core.models.families.boosting import Boosting
from workbench.core.models.families.discriminant import Lda, Qda
from workbench.core.models.families.forest import Forest
from workbench.core.models.families.knn import Knn
from workbench.core.models.families.logistic import Logistic
from workbench.core.models.families.naive_bayes import NaiveBayes
from workbench.core.models.families.svm import Svm
from workbench.core.models.families.tree import Tree
from workbench.core.models.model import Model
from workbench.core.models.settings import Settings, Value

_FAMILIES: tuple[type[Model], ...] = (
    Logistic,
    Knn,
    NaiveBayes,
    Tree,
    Svm,
    Lda,
    Qda,
    Bayes,
    Additive,
    Boosting,
    Forest,
    Blend,
)
CATALOGUE = {each.name: each for each in _FAMILIES}
# What a blend is made of where too few of the models that were asked for can be in one.
USUAL_MEMBERS = tuple(each.name for each in (Logistic, NaiveBayes, Tree, Lda, Qda, Additive, Boosting))


def family(name: str) -> type[Model]:
    if name not in CATALOGUE:
        raise InputError(f"There is no model named “{name}”. The models are: {', '.join(CATALOGUE)}.")
    return CATALOGUE[name]


def default_models() -> tuple[str, ...]:
    return tuple(name for name, each in CATALOGUE.items() if each.by_default)


def family_with(ability: type) -> type[Model]:
    """The first that has it."""
    return next(each for each in CATALOGUE.values() if issubclass(each, ability))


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
