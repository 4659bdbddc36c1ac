"""How settings are spelled on the command line. Every front end prints this on the card."""

from collections.abc import Iterable

lazy from workbench.core.project import Project
lazy from workbench.core.workflow import Entry, exact_text, request_entries


def option(setting: str) -> str:
    return f"--{setting.replace('_', '-')}"


def option_words(entries: Iterable[Entry]) -> list[str]:
    words = []
    for setting, value in entries:
        if value is True:
            words.append(option(setting))
        elif value is not None and value is not False:
            text = value if isinstance(value, str) else exact_text(value)
            is_joined = text.startswith("-") or setting == "class_cost"
            words += [f"{option(setting)}={text}"] if is_joined else [option(setting), text]
    return words


def run_command(project: Project) -> list[str]:
    """The words after `workbench` that give its figures again, in the data file's folder."""
    name = project.trained_study.development.table.name
    return ["run", f"./{name}" if name.startswith("-") else name, *option_words(request_entries(project))]
