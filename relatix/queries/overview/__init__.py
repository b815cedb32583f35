"""The shape of a project: modules, services, cycles, entry points and central symbols."""
