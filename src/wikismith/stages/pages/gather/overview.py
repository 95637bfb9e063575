"""What the overview is made from: the main subjects' leads, what has changed, and what is disputed."""

import polars as pl

from ....store.tables import View
from . import placements
from .arguments import main_objections
from .facts import open_disputes
from .plan import Plan
from .specs import Specs

_MAIN_SUBJECTS = 16
_MAIN_DOCUMENTS = 10
_LATEST_CHANGES = 12


def overview_specs(view: View, plan: Plan, drafts: pl.DataFrame) -> Specs:
    material = plan.specs.material
    claims = material.claims
    documented = claims.filter(~pl.col("is_agent_note"))
    changes = (
        documented.filter("changes_something", status="current")
        .sort("event_date", "fingerprint", "n", descending=True, nulls_last=True)
        .head(_LATEST_CHANGES)
    )
    disputes = open_disputes(view, claims)
    rows = placements.merged(
        placements.placements(_leads(plan, drafts).with_columns(page=0), "about"),
        placements.placements(main_objections(claims).with_columns(page=0), "context"),
        *(placements.placements(part.select("n", page=0), "support") for part in (changes, disputes)),
    )
    specs = plan.specs
    return Specs(
        material,
        [plan.overview],
        rows,
        specs.facts.clear(),
        disputes.drop("n"),
        specs.further_reading.clear(),
    )


def _leads(plan: Plan, drafts: pl.DataFrame) -> pl.DataFrame:
    """The opening claims of the subjects that most sources name, and of a few documents."""
    material = plan.specs.material
    spread = (
        material.links.select("page")
        .hstack(material.claims.select("source", "is_agent_note")[material.links["n"]])
        .filter(~pl.col("is_agent_note"))
        .group_by(path="page")
        .agg(sources=pl.col("source").n_unique(), claims=pl.len())
    )
    leads = (
        drafts.select("path", "kind", "category", "is_defined", claim_id="lead_id")
        .join(material.claims.select("claim_id", "n", "fingerprint", "source"), on="claim_id")
        .join(spread, on="path", how="left")
        .with_columns(standing=pl.col("sources").fill_null(0) * (1 + 2 * pl.col("is_defined")))
        .sort("standing", "claims", "fingerprint", "n", "path", descending=True, nulls_last=True)
    )
    is_document = (pl.col("kind") == "source") | pl.col("category").eq_missing("document")
    subjects = leads.filter(~is_document).head(_MAIN_SUBJECTS)
    # A document that is only spoken of is not here to be read.
    articles = plan.entities.drop_nulls("document")["article"].drop_nulls()
    is_here = (pl.col("kind") == "source") | pl.col("path").is_in(articles.implode())
    documents = leads.filter(is_document, is_here).unique("source", keep="first", maintain_order=True)
    documents = documents.head(_MAIN_DOCUMENTS)
    chosen = pl.concat([subjects.with_columns(side="path"), documents.with_columns(side=None)])
    return chosen.select("n", "side", weight=pl.len() - pl.int_range(pl.len()))
