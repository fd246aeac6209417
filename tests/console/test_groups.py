"""Which waiting documents the Groups page offers to be named at once."""

from pipelines.domain.reasons import Reason
from tests.support.console import ConsoleSite


def test_what_only_looks_like_an_invoice_is_not_offered_as_one(tmp_path, tiny):
    site = ConsoleSite(tmp_path, model=tiny)
    with site.client() as client:
        invoice, *_ = (
            site.seed("a.pdf", label="invoice", text="Invoice", reason=[Reason.of(code, label="invoice")])
            for code in ("unfamiliar", "self_billing", "contradicted")
        )
        site.services.updater.reconcile()
        (group,) = client.get("/api/review/groups").json()
    assert group["name"] == "invoice"
    assert [member["document"]["id"] for member in group["members"]] == [invoice]
