"""What an ingest has changed: reports, answers, unknown names and the queue."""
