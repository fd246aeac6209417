"""The classify stage: the model predicts each page's class, from its own text or with the backbone."""

from collections.abc import Callable, Sequence

from pipelines.classifier.model import Model
from pipelines.classifier.parents import sure_parent
from pipelines.classifier.renaming import renamed
from pipelines.domain.arrays import Floats
from pipelines.domain.prediction import Prediction
from pipelines.domain.stage import Stage
from pipelines.flow.artifacts import CachedDocument, PageReadings
from pipelines.flow.parts import unsplit_page_count
from pipelines.flow.planner import Policy, tasks_in_stage
from pipelines.flow.sandboxed import pack, unpack
from pipelines.senders.confirmed_class import may_change_class
from pipelines.vision.spec import VisionModel


def classify_pages(
    uploads: Sequence[CachedDocument], policy: Policy, model: Model, backbone: Callable[[], VisionModel]
) -> None:
    pages = [(one, page) for one in uploads for page in tasks_in_stage(one.state, policy, Stage.CLASSIFY)]
    for upload, page in pages:
        if (read := upload.readings(page)).own_text:
            predict(upload, page, None, read, policy, model)
    if unsure := [(upload, page) for upload, page in pages if page not in upload.state.predictions]:
        reduced = [unpack(upload.get("reduced", page)) for upload, page in unsure]
        for (upload, page), features in zip(unsure, backbone().features(reduced), strict=True):
            if _run_cascade(upload, page, features, policy, model).wants:
                upload.put("features", page, pack(features))
    for upload, page in pages:
        upload.drop("reduced", page)


def _run_cascade(
    upload: CachedDocument, page: int, features: Floats, policy: Policy, model: Model
) -> Prediction:
    """Regions that were read for the seams come one by one, so a page gets the class that it would alone."""
    read = upload.readings(page)
    for count in range(len(read.regions) + 1):
        so_far = read.model_copy(update={"regions": read.regions[:count]})
        if not (prediction := predict(upload, page, features, so_far, policy, model)).wants:
            break
    return prediction


def predict(
    upload: CachedDocument,
    page: int,
    features: Floats | None,
    read: PageReadings,
    policy: Policy,
    model: Model,
) -> Prediction:
    """Replaces the page's prediction by one from all that has been read of it."""
    state, options = upload.state, policy.options
    text = read.regions if read.own_text is None else read.own_text
    prediction = model.predict(features, text, options, page, unsplit_page_count(state, options))
    if features is None and not prediction.sure:
        return prediction  # it does not count, so the backbone comes next
    prediction = renamed(prediction, policy.new_names())
    state.predictions[page] = prediction
    if parent := sure_parent(prediction, model.labels, options):
        state.sure_parents[page] = parent
    senders = policy.senders().renamed(policy.new_names())
    state.knows_senders = not senders.is_empty
    if not prediction.wants and may_change_class(senders, read.text, prediction):
        state.recognised.add(page)
    return prediction
