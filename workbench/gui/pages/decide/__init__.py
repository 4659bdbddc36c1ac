"""Where do I cut, and what will it cost?"""

from workbench.gui.pages.decide.page import DecidePage

__all__ = ["DecidePage"]
