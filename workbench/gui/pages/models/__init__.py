"""Which is best, and is the lead real?"""

from workbench.gui.pages.models.page import ModelsPage

__all__ = ["ModelsPage"]
