"""The classify stage: the backbone sees a batch of pages, and the model predicts each one's class."""

from collections.abc import Sequence

from pipelines.classifier.model import Model
from pipelines.classifier.parents import sure_parent
from pipelines.classifier.renaming import renamed
from pipelines.domain.arrays import Floats
from pipelines.domain.prediction import Prediction
from pipelines.flow.artifacts import CachedDocument, PageReadings
from pipelines.flow.parts import unsplit_page_count
from pipelines.flow.planner import Policy
from pipelines.flow.sandboxed import pack, unpack
from pipelines.senders.confirmed_class import may_change_class
from pipelines.vision.spec import VisionModel


def classify_pages(
    pages: Sequence[tuple[CachedDocument, int]], policy: Policy, model: Model, backbone: VisionModel
) -> None:
    reduced = [unpack(upload.get("reduced", page)) for upload, page in pages]
    for (upload, page), features in zip(pages, backbone.features(reduced), strict=True):
        if predict(upload, page, features, upload.readings(page), policy, model).wants:
            upload.put("features", page, pack(features))
        upload.drop("reduced", page)


def predict(
    upload: CachedDocument, page: int, features: Floats, read: PageReadings, policy: Policy, model: Model
) -> Prediction:
    """Replaces the page's prediction by one from all that has been read of it."""
    state, options = upload.state, policy.options
    text = read.regions if read.own_text is None else read.own_text
    prediction = model.predict(features, text, options, page, unsplit_page_count(state, options))
    prediction = renamed(prediction, policy.new_names())
    state.predictions[page] = prediction
    if parent := sure_parent(prediction, model.labels, options):
        state.sure_parents[page] = parent
    senders = policy.senders().renamed(policy.new_names())
    state.knows_senders = not senders.is_empty
    if not prediction.wants and may_change_class(senders, read.text, prediction):
        state.recognised.add(page)
    return prediction
