"""Speed, side by side. Run it as `python -m benchmarks.speed`."""
