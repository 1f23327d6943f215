"""What the server tells its operator: logs, health and metrics."""
