"""Thin Dagster assets, checks and resources. The work is done in wikismith.build."""

from .checks import CHECKS
from .compiling import COMPILING_ASSETS
from .publishing import PUBLISHING_ASSETS
from .resources import WorkspaceResource

ASSETS = [*COMPILING_ASSETS, *PUBLISHING_ASSETS]

__all__ = ["ASSETS", "CHECKS", "WorkspaceResource"]
