"""Sums, random variables and vectors: rules that reduce a step about them to scalar ones, and finite models."""
