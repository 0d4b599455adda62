from headrace import _unbuilt

__all__ = ["JobExecutionResult"]


@_unbuilt.methods("get_accumulator_result get_all_accumulator_results")
class JobExecutionResult:
    def __init__(self, job_id: str, millis: int) -> None:
        self._job_id = job_id
        self._millis = millis

    def get_job_id(self) -> str:
        return self._job_id

    def get_net_runtime(self) -> int:
        """Milliseconds from the job's start until the program saw it end."""
        return self._millis
