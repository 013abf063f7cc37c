"""All that a site generator's plugin needs of linkcbr. docs/python.md describes it."""

from linkcbr.ui.builds.build_assistant import BuildAssistant
from linkcbr.ui.builds.messages import Build, RenderedPage
from linkcbr.ui.builds.panel import PanelFiles

__all__ = ["Build", "BuildAssistant", "PanelFiles", "RenderedPage"]
