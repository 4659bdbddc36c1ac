"""The models that cannot be read, in the real window."""

from workbench.gui.steps import STEPS


def test_a_constraint_is_ticked_and_every_page_shows_the_blend(pilot, table, every_default):
    pilot.open(table)
    models = pilot.visit("models")
    models.view.choose("settings")
    pilot.settle()
    menu = models.settings.families["boosting"].fields["raises"].menu
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "age").trigger()
    pilot.train()
    study = pilot.state.project.study
    assert study["boosting"].settings["raises"] == "age" and not study.failures
    assert "readable" in models.price.text() and models.price.isVisible()
    models.chosen.choose("blend")
    for step in STEPS:
        pilot.visit(step)
    assert pilot.state.project.model == "blend"
