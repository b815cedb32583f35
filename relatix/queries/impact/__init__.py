"""What a change reaches, and the tests to run for it."""
