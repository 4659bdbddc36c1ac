"""Why this prediction?"""

from workbench.gui.pages.explain.page import ExplainPage

__all__ = ["ExplainPage"]
