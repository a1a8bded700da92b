"""What training any head needs. Only training imports torch."""
