"""Ruby libraries that run a block on an object of their own."""

from ingest.frameworks.framework import Framework


class FactoryBot(Framework):
    def takes_over_block(self, method: str) -> bool:
        return method in ("factory", "trait")


class SshKit(Framework):
    def takes_over_block(self, method: str) -> bool:
        return method in ("on", "run_locally")
