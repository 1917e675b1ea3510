"""Running the checks: workers and budgets, the certificate store, status over dependencies."""
