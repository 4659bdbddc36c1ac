"""The Prepare page."""

lazy from workbench.gui.pages.prepare.page import PreparePage

__all__ = ["PreparePage"]
