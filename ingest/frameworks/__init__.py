"""Control flow that libraries create and no written call shows. Modules load on demand."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import Any

from ingest.frameworks.framework import Framework

_BROWSER = ("script_clients.ScriptClients",)
_NODE = (*_BROWSER, "express.Express", "nestjs.NestJs", "nextjs.NextJs")
_BY_LANGUAGE = {
    "java": ("spring.Spring",),
    "kotlin": ("spring.Spring", "services.Services"),
    "swift": ("services.Services",),
    "javascript": _NODE,
    "typescript": _NODE,
    "svelte": _BROWSER,
    "vue": _BROWSER,
    "go": ("gin.Gin", "go_http.GoHttp", "go_http.GoClient"),
    "python": (
        "django_orm.DjangoOrm",
        "django_urls.DjangoUrls",
        "fastapi.FastApi",
        "flask.Flask",
        "pytest_fixtures.PytestFixtures",
        "python_clients.PythonClients",
        "services.Services",
    ),
    "ruby": ("ruby_blocks.FactoryBot", "ruby_blocks.SshKit"),
    "rust": ("axum.Axum",),
}


@cache
def for_language(name: str) -> Sequence[Framework]:
    return [_load(framework) for framework in _BY_LANGUAGE.get(name, ())]


@cache
def hooks(language: str, name: str) -> Sequence[Callable[..., Any]]:
    """One method of each framework that has its own."""
    known = for_language(language)
    return [getattr(one, name) for one in known if name in vars(type(one))]


def for_manifests() -> Sequence[Framework]:
    return [_load("services.Services")]


@cache
def _load(name: str) -> Framework:
    module, _, class_name = name.partition(".")
    framework: Framework = getattr(import_module(f"{__name__}.{module}"), class_name)()
    return framework
