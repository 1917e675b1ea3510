"""The proof tree that both readers build, and the rules that turn it into sequents."""
