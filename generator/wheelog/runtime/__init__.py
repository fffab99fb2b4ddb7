"""All that touches the process: workers, locks, progress and time limits."""
