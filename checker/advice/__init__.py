"""What is shown beside a verdict and never decides one: plots, values at a witness, and proofs in words."""
