from typing import Annotated

from fastapi import APIRouter, Query

from workers.console.choices import Suggestion, list_entries
from workers.console.requester import Reviewer

router = APIRouter(tags=["Decide"])


@router.get("/api/fields/{name}/entries")
def entries(
    requester: Reviewer, name: str, q: Annotated[str, Query(max_length=200)] = ""
) -> list[Suggestion]:
    """The names in this field's lists that are most like `q`."""
    return list_entries(requester, name, q)
