"""What readers produce and reports show: lemmas, their steps, and results."""
