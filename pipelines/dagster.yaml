# Dagster's settings for an ArenaLab home. Written once; edit it as you like.
telemetry:
  enabled: false
nux:
  enabled: false  # the dialog that asks a new user for an email address
python_logs:
  managed_python_loggers: [arenalab.progress]
  python_log_level: INFO
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
concurrency:
  runs:
    max_concurrent_runs: 1  # a run uses every core
run_monitoring:
  enabled: true
  max_runtime_seconds: 43200
  free_slots_after_run_end_seconds: 60
