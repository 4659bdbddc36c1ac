"""Was my file read right?"""

from workbench.gui.pages.data.page import DataPage

__all__ = ["DataPage"]
