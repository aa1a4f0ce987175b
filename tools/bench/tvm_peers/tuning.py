"""Searches for a schedule with MetaSchedule. What it finds is kept, because the search takes minutes."""

import os
from typing import Any

from harness.compiler import ROOT

from ..machine import core_count

TRIALS = int(os.environ.get("TVM_TRIALS", "256"))


def tuned(function: Any, target: Any) -> Any:
    from tvm.s_tir import meta_schedule

    folder = ROOT / f".cache/bench/tvm-{target.attrs['mcpu']}-{core_count()}-cpus-{TRIALS}-trials"
    folder.mkdir(parents=True, exist_ok=True)
    database = meta_schedule.database.JSONDatabase(work_dir=str(folder))
    if meta_schedule.tir_integration.compile_tir(database, function, target) is None:
        per_round = min(TRIALS, 32)
        meta_schedule.tune_tir(
            function,
            target,
            str(folder),
            TRIALS,
            num_trials_per_iter=per_round,
            database=database,
            num_tuning_cores=core_count(),
            seed=1,
        )
    schedule = meta_schedule.tir_integration.compile_tir(database, function, target)
    if schedule is None:
        raise RuntimeError(f"none of {TRIALS} schedules ran; the logs are in {folder}")
    return schedule
