"""Which version the card is of, and how many runs were tried. No run's name or changes appear."""

from workbench.core.presentation import formats
from workbench.core.project import Project, current_version, runs_tried, version_label


def provenance_facts(project: Project) -> list[tuple[str, str]]:
    tried, version = runs_tried(project), current_version(project)
    sealed = sum(project.trained_study.development.split.test) and not project.split_warning
    runs = formats.counted(tried, "run") + (", all with the same sealed test set" if tried > 1 and sealed else "")
    about = f"{version_label(project)}, of {version.when[:10]}. {version.reason}" if version else "1"
    return [("Version", about), ("Runs tried on this table", runs)]


def provenance_caveats(project: Project) -> list[str]:
    version, again = current_version(project), project.as_tested().recalibration
    caveats = [project.split_warning]
    if again:
        rule = project.as_tested().judged(on_test=True)[2].rule
        moved = (threshold := again.rule(rule).threshold) != rule.threshold
        caveats.append(
            f"The probabilities were recalibrated on {len(again.unseen):,} later outcomes. Cases rank as they did, but "
            "this card’s calibration, counts and costs are from before."
            + (f" The threshold is now {formats.threshold(threshold)}." if moved else "")
        )
    if version and version.project.source.checksum == project.source.checksum:
        caveats += version.notes
    return list(filter(None, caveats))
