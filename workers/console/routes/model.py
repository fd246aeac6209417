from collections.abc import Container
from contextlib import suppress
from datetime import datetime
from http import HTTPStatus
from itertools import chain
from typing import Annotated

from fastapi import APIRouter, Body, Request, Response
from pydantic import BaseModel, Field
from redis import RedisError

from workers.console.index.terms import Status, tagged
from workers.console.index.view import ALWAYS
from workers.console.rendering import render
from workers.console.requester import Admin, Requester, Reviewer
from workers.console.routes.classes import renamed_classes, reviewers_classes
from workers.feedback.cards import CandidateEvaluation, gains_and_losses, name_of_pages, summary
from workers.feedback.runs import RunLog
from workers.runtime.retraining import LearningRequests
from workers.state.classes import ClassNotes

router = APIRouter(tags=["Model"])


class Learnt(BaseModel):
    version: str
    labels: tuple[str, ...]
    made_at: datetime
    made_by: str
    examples: int
    comparison: CandidateEvaluation | None = Field(description="Null for whoever a queue is closed to")


class TrainingStatus(BaseModel):
    """Of the last retraining, whoever started it."""

    running: bool = False
    promoted: bool = Field(False, description="It made the version that is in use")
    message: str | None = None
    refused: CandidateEvaluation | None = Field(None, description="Of a candidate that was worse")


class Models(BaseModel):
    in_use: str
    base: str = Field(description="The config's model")
    base_labels: tuple[str, ...]
    learnt: list[Learnt] = Field(description="Newest first")
    decided: int = Field(description="Documents that people have decided on")
    training: TrainingStatus
    rolled_back: bool = Field(description="This pauses automatic retraining")
    replaying: bool = Field(description="Waiting documents are being run through the model in use")


@router.get("/api/model")
def models(requester: Reviewer) -> Models:
    versions, requests = requester.services.versions, _open_requests(requester)
    new_names, examples = ClassNotes(requester.services.state).new_names(), _open_examples(requester)
    sees_all = requester.visibility.sees_everything

    def shown(labels: tuple[str, ...]) -> tuple[str, ...]:
        today = dict.fromkeys(new_names.get(label, label) for label in labels)
        return tuple(label for label in today if not requester.visibility.is_secret(label))

    return Models(
        training=TrainingStatus(running=True) if "retrain" in requests else _last_training(requester),
        in_use=versions.in_use(),
        base=versions.base.version,
        base_labels=shown(versions.base.labels),
        learnt=[
            Learnt(
                **dict(card)
                | {"labels": shown(card.labels), "comparison": card.comparison if sees_all else None},
                examples=len(card.trained_on if examples is None else examples.intersection(card.trained_on)),
            )
            for card in versions.history()
        ],
        decided=requester.view.count(tagged("is", Status.BY_PERSON)),
        rolled_back=versions.is_rolled_back(),
        replaying="replay" in requests,
    )


@router.get("/model", include_in_schema=False)
def model_page(request: Request, requester: Reviewer) -> Response:
    return render(
        request,
        "model",
        models=models(requester),
        classes=reviewers_classes(requester),
        renamed=renamed_classes(requester),
        poor_checks=requester.visibility.sees_everything and requester.services.poor_spot_checks(),
        summary=summary,
        gains_and_losses=gains_and_losses,
    )


@router.post("/api/model/retrain", status_code=HTTPStatus.ACCEPTED)
def retrain(requester: Admin, force: bool = False) -> TrainingStatus:
    """Trains a candidate, and promotes it if it is no worse or `force` is set. `GET /api/model` says more."""
    if not _last_training(requester).running:
        requests = LearningRequests(requester.services.running_fleet())
        requests.retrain(requester.person.name, "forced" if force else "manual")
    return TrainingStatus(running=True)


@router.post("/api/model/use")
def use(requester: Admin, version: Annotated[str, Body(embed=True, max_length=64)]) -> Models:
    """Rolls back, or forward again."""
    requester.services.versions.use(version, requester.person.name)
    return models(requester)


@router.post("/api/model/replay", status_code=HTTPStatus.ACCEPTED)
def replay_review(requester: Admin) -> None:
    """Runs the documents that wait for review through the model in use. New mail goes first."""
    LearningRequests(requester.services.running_fleet()).replay_review()
    requester.note("review replayed")


def _open_examples(requester: Requester) -> set[str] | None:
    """The names of the examples that come from documents which they may see. None for all."""
    if requester.visibility.sees_everything:
        return None
    decided = chain.from_iterable(requester.view.everything(tagged("is", Status.BY_PERSON), ALWAYS))
    return {name_of_pages(one.sha256, range(one.first_page, one.first_page + one.pages)) for one in decided}


def _open_requests(requester: Requester) -> Container[str]:
    with suppress(RedisError):
        if job_queue := requester.services.job_queue():
            return LearningRequests(job_queue).open()
    return ()


def _last_training(requester: Requester) -> TrainingStatus:
    services, in_use = requester.services, requester.services.versions.in_use()
    if (run := RunLog(services.versions, services.state.store).last()) is None:
        return TrainingStatus()
    result = run.result
    promoted = bool(result and result.promoted and result.version == in_use)
    if not requester.visibility.sees_everything:  # the figures count closed documents
        return TrainingStatus(running=run.is_running, promoted=promoted)
    evaluation = result.comparison if result and not result.promoted and result.version == in_use else None
    refused = evaluation if evaluation and evaluation.objections else None
    return TrainingStatus(
        running=run.is_running, promoted=promoted, message=run.message(in_use), refused=refused
    )
