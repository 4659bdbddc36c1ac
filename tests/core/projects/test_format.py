"""The file is strict, and its schema changes only on purpose."""

import io
import json
import zipfile
from dataclasses import dataclass, replace
from typing import get_args
from unittest.mock import patch

import numpy as np
import pytest

from tests.core.projects.released.make_current import FOLDER, present_schema
from workbench.core.base import InputError, Progress
from workbench.core.decision import Goal
from workbench.core.models import CATALOGUE, Model
from workbench.core.storage import read_contents, read_project, schema, write_project
from workbench.core.table import ColumnType, Role

WHOLE, FORMAT_1 = FOLDER / "whole.cwb", FOLDER.parent / "format-1"
# Their keys are names of columns, models or figures, and not fields.
OPEN_ENDED = {"settings", "left_out", "values", "intervals", "figures", "card_text", "comparisons", "failures", "codes"}
OPEN_ENDED |= {"lookups", "roles", "lookup_specs", "exposures"}


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def written(folder, members, document=None):
    with zipfile.ZipFile(folder / "changed.cwb", "w") as archive:
        for name, data in members.items():
            archive.writestr(name, json.dumps(document) if document and name == "project.json" else data)
    return folder / "changed.cwb"


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def test_the_schema_is_the_one_on_record():
    """If this fails, see "Changing the format" in docs/project-format.md. A new family is no change."""
    present = present_schema()
    for part, lines in json.loads((FOLDER / "schema.json").read_text()).items():
        assert present.get(part) == lines, part


@pytest.mark.parametrize("kind", [ColumnType, Role, Goal])
def test_the_schema_has_every_word_that_a_project_can_hold(kind):
    assert set(get_args(getattr(schema, kind.__name__).__value__)) == set(kind)


def test_the_file_holds_only_json_and_plain_arrays():
    members = members_of(WHOLE)
    assert json.loads(members.pop("project.json"))["version"] == schema.VERSION
    assert all(np.load(io.BytesIO(data), allow_pickle=False).dtype.kind in "fiub" for data in members.values())


def one_of_each_record(value, found):
    if isinstance(value, dict):
        found.setdefault(frozenset(value), value)
        for key, each in value.items():
            if key not in OPEN_ENDED and not (key == "bands" and "groups" in value):
                one_of_each_record(each, found)
            elif key == "exposures":
                one_of_each_record(list(each.values()), found)
    elif isinstance(value, list):
        for each in value:
            one_of_each_record(each, found)
    return list(found.values())


@pytest.mark.parametrize(
    "path",
    [
        WHOLE,
        FOLDER / "renewed.cwb",
        FOLDER / "without-data.cwb",
        FORMAT_1 / "prevalence.cwb",
        FORMAT_1 / "prevalence-without-data.cwb",
    ],
    ids=lambda path: path.stem,
)
def test_an_unknown_or_missing_field_is_refused_at_every_level(path, tmp_path):
    members = members_of(path)
    document = json.loads(members["project.json"])
    records = one_of_each_record(document, {})
    assert len(records) > 20 and read_project(written(tmp_path, members, document), Progress())
    for record in records:
        whole = dict(record)
        for changed in (whole | {"surprise": 1}, dict(list(whole.items())[:-1])):
            record.clear()
            record.update(changed)
            with pytest.raises(InputError, match="damaged"):
                read_project(written(tmp_path, members, document), Progress())
                pytest.fail(f"opened with {list(changed)}")
        record.clear()
        record.update(whole)


@pytest.mark.parametrize("path", [WHOLE, FORMAT_1 / "prevalence.cwb"], ids=lambda path: path.stem)
def test_a_project_never_opens_without_its_looks(path, tmp_path):
    members = members_of(path)
    members["project.json"] = members["project.json"].replace(b'"looks":', b'"views":')
    assert read_contents(written(tmp_path, members)) is None
    with pytest.raises(InputError, match="damaged"):
        read_project(written(tmp_path, members), Progress())


ARRAYS = {
    "values": lambda content: content["source"]["columns"][0]["values"],
    "rows": lambda content: content["runs"][0]["study"]["development"]["rows"],
    "test rows": lambda content: content["runs"][0]["study"]["development"]["test_rows"],
    "predictions": lambda content: content["runs"][0]["study"]["results"][0]["probabilities"],
    "weights": lambda content: content["runs"][0]["study"]["results"][0]["predictor"]["model"]["fit"]["weights"],
}
CHANGES = {
    "shorter": lambda array: array[:-1],
    "deeper": lambda array: array[..., None],
    "boolean": lambda array: array > 0,
    "a pickle": lambda array: array.astype(object),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("place", ARRAYS)
def test_an_array_of_the_wrong_type_or_shape_is_refused_even_if_the_document_agrees(place, change, tmp_path):
    members = members_of(WHOLE)
    document = json.loads(members["project.json"])
    record = ARRAYS[place](document["content"])
    array = CHANGES[change](np.load(io.BytesIO(members[record["member"]])))
    members[record["member"]] = npy(array)
    for said in ({}, {"dtype": array.dtype.name, "shape": array.shape}):
        record.update(said)
        with pytest.raises(InputError, match="damaged"):
            read_project(written(tmp_path, members, document), Progress())


@pytest.mark.parametrize("damage", ["cut short", "a flipped bit", "a wrong type", "not a zip"])
def test_a_damaged_file_says_so(damage, tmp_path):
    data = written(tmp_path, members := members_of(WHOLE)).read_bytes()
    at = data.index(b"\x93NUMPY") + 130
    members["project.json"] = members["project.json"].replace(b'"test_size":0.2', b'"test_size":"x"')
    damaged = {
        "cut short": data[: len(data) // 2],
        "a flipped bit": data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :],
        "a wrong type": written(tmp_path, members).read_bytes(),
        "not a zip": b"age,outcome\n",
    }
    (tmp_path / "changed.cwb").write_bytes(damaged[damage])
    with pytest.raises(InputError, match="damaged"):
        read_project(tmp_path / "changed.cwb", Progress())


def test_a_newer_project_says_to_update(tmp_path):
    newer = {"format": schema.FORMAT, "version": schema.VERSION + 1, "written_by": "9.0", "content": "anything"}
    with pytest.raises(InputError, match=r"newer version, 9\.0"):
        read_project(written(tmp_path, members_of(WHOLE), newer), Progress())


def test_a_family_that_this_version_lacks_says_to_update():
    with patch.dict(CATALOGUE):  # which, unlike monkeypatch, restores its order
        del CATALOGUE["qda"]
        with pytest.raises(InputError, match=r"“qda”\. Update"):
            read_project(WHOLE, Progress())


@dataclass(frozen=True, eq=False)
class Wrapper(Model):
    name = label = help = "wrapper"
    grid = fit = None
    members: tuple[Model, ...]

    def scores(self, design):
        return self.members[0].scores(design)


def test_a_family_needs_only_its_catalogue_line_and_holds_others_at_no_cost(monkeypatch, tmp_path):
    monkeypatch.setitem(CATALOGUE, "wrapper", Wrapper)
    project, path = read_project(WHOLE, Progress()), tmp_path / "wrapped.cwb"
    study, copy = project.study, read_project(WHOLE, Progress()).study["knn"]
    wrapped = replace(copy, name="wrapper", predictor=replace(copy.predictor, model=Wrapper((copy.predictor.model,))))
    wrapped = replace(wrapped, scored=study["knn"].scored, uncalibrated=study["knn"].uncalibrated)
    write_project(path, project, Progress())
    before = len(members_of(path))
    write_project(path, project.with_run(study=replace(study, results=(*study.results, wrapped))), Progress())
    found, rows = read_project(path, Progress()).study["wrapper"], study.development.table
    np.testing.assert_array_equal(found.probabilities(rows), study["knn"].probabilities(rows))
    assert len(members_of(path)) == before
