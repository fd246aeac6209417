"""Builds a worker's services, and gives each what it needs."""

from workers.config.settings import Settings
from workers.delivery.breaker import Breaker
from workers.delivery.contents import FileContents
from workers.delivery.decide import Decider
from workers.delivery.deliver import DeliveryService
from workers.delivery.destinations import Destinations
from workers.delivery.sidecars import SidecarPairing
from workers.intake.containers import ContainerIntake
from workers.intake.receive import Receiver
from workers.queue.job_queue import JobQueue
from workers.runtime.pipelines import Pipelines
from workers.runtime.stages import Stages
from workers.state.originals import Originals
from workers.state.state import State
from workers.storage.spool import Spool


def build_stages(
    settings: Settings, state: State, job_queue: JobQueue, pipelines: Pipelines, spool: Spool, threads: int
) -> Stages:
    originals = Originals(settings, state)
    pairing = SidecarPairing(settings, state, job_queue)
    decider = Decider(settings, state, pairing, pipelines.for_document)
    destinations = Destinations(settings, state.store, Breaker(threads))
    contents = FileContents(originals, spool, pipelines.current)
    delivery = DeliveryService(settings, state, job_queue, originals, decider, destinations, contents)
    receiver, containers = (
        Receiver(settings, state, originals, spool),
        ContainerIntake(settings, state, job_queue),
    )
    return Stages(receiver, containers, pairing, pipelines, delivery, originals, spool)
