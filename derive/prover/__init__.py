"""Untrusted search: certificates for the kernel, mending conditions, and counterexamples."""
