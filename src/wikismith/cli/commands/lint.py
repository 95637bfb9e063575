import click

from ...core.workspace import Workspace
from ..options import for_audience
from ..output import print_json, say

_LISTED = 5


@click.command("lint")
@click.option("--rule", metavar="NAME", help="List every finding of this rule.")
@for_audience
def command(workspace: Workspace, audience: str, as_json: bool, rule: str | None) -> None:
    """List the published snapshot's findings, the most pressing first. Exits with 1 if one is an error."""
    from itertools import groupby

    from ...query.findings import published_findings

    findings = published_findings(workspace, audience, rule)
    if as_json:
        print_json(findings)
    elif not findings:
        say("Nothing needs attention.")
    else:
        for name, group in groupby(findings, lambda finding: finding.rule):
            found = list(group)
            say(f"{found[0].severity}: {name} ({len(found):,})")
            for finding in found if rule else found[:_LISTED]:
                say(f"  {finding.message}")
            if not rule and len(found) > _LISTED:
                say(f"  and {len(found) - _LISTED:,} more: wikismith lint --rule {name}")
    raise SystemExit(1 if any(finding.severity == "error" for finding in findings) else 0)
