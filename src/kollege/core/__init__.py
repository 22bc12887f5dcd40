"""What every feature shares: operations, the pipeline that runs them, and the event log."""
