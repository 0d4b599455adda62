from enum import Enum

__all__ = ["JobStatus"]


class JobStatus(Enum):
    """Flink's states. A job here is RUNNING until it is FINISHED, FAILED or CANCELED."""

    CREATED = 0
    RUNNING = 1
    FAILING = 2
    FAILED = 3
    CANCELLING = 4
    CANCELED = 5
    FINISHED = 6
    RESTARTING = 7
    SUSPENDED = 8
    RECONCILING = 9

    def is_globally_terminal_state(self) -> bool:
        return self in (JobStatus.FINISHED, JobStatus.FAILED, JobStatus.CANCELED)

    def is_terminal_state(self) -> bool:
        return self is JobStatus.SUSPENDED or self.is_globally_terminal_state()
