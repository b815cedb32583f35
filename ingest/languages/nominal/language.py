"""The hooks that these languages answer alike."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from ingest import facts as f
from ingest.language import Language
from ingest.languages.nominal import ancestors, lambdas, packages, selection
from ingest.languages.nominal import vocabulary as v
from ingest.languages.nominal.walker import NominalWalker
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import External, Function, Instance, Value

if TYPE_CHECKING:
    from ingest.language import Operator

_TEST_FOLDER = re.compile(r"(^|/)(src/(it|\w+Test|test[A-Z]\w*)|[^/]*[.a-z](Tests|Specs))/")
_PRODUCT_PART = re.compile(r"\bsrc/(main|\w+Main)/.*")
_CLASS_IN_DOTTED_NAME = re.compile(r"\.[A-Z].*")


class NominalLanguage(Language):
    walker: type[NominalWalker]
    string_class = "String"
    overloads_inherit = True
    checks_argument_count = True
    imports_follow_use = True
    operators: ClassVar[Mapping[int, "Operator"]] = {
        v.OWN: packages.own,
        v.DOTTED: partial(packages.dotted, f.AS_VALUE),
        v.DOTTED_TYPE: partial(packages.dotted, f.AS_TYPE),
        v.IMPORTED: packages.imported,
        v.TARGETED: lambdas.targeted,
        v.RESULT: lambdas.result,
        v.COMMON: ancestors.common,
        v.BASE_CLASS: ancestors.base_class,
        v.SELECTED: partial(selection.selected, False),
        v.SELECTED_CALLEE: partial(selection.selected, True),
        v.BARE: partial(selection.bare, False),
        v.BARE_CALLEE: partial(selection.bare, True),
        v.READ: selection.read,
        v.INNERMOST: partial(selection.innermost, f.AS_VALUE),
        v.INNERMOST_CALLEE: partial(selection.innermost, f.AS_CALLEE),
        v.LABEL: selection.label,
        v.HOLDER: packages.holder,
    }
    calls_need_no_brackets = False
    universal_methods = frozenset(
        ("clone", "equals", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait")
    )

    def is_test(self, path: str) -> bool:
        # `spec` and `test` are usual names for a package.
        path = _PRODUCT_PART.sub("", path)
        return super().is_test(path) or _TEST_FOLDER.search(path) is not None

    def outline(self, engine: Engine, package: str) -> SourceFile | None:
        """The library file for a package of the standard library."""
        return None

    def package_in(self, dotted: str) -> str:
        """The part of an outside name that is its package, going by convention."""
        return _CLASS_IN_DOTTED_NAME.sub("", dotted)

    def may_be_package(self, qualifier: str) -> bool:
        return qualifier.islower() and "(" not in qualifier

    def getter_name(self, holder: Value, name: str) -> str:
        """The method that a name stands for where the holder has no such variable."""
        return ""

    def may_hide(self, engine: Engine, receiver: Value, method: Entity, holder: Value) -> bool:
        """Whether an inner receiver may have, unseen, a namesake of a method of `holder`."""
        return False

    def find_module(self, engine: Engine, file: SourceFile, specifier: str) -> Value | None:
        return packages.find_module(engine, file, specifier)

    def missing_name(self, engine: Engine, file: SourceFile, name: str) -> Value | None:
        return External(name)

    def missing_member(
        self, engine: Engine, receiver: Value, name: str, meaning: int
    ) -> Value | None:
        if meaning == f.AS_CALLEE and name in self.universal_methods:
            return External(f"Object.{name}")
        return None

    def overridden(
        self, engine: Engine, method: Entity, inherited: Sequence[Function]
    ) -> list[Entity]:
        return ancestors.overridden(engine, method, inherited)

    def callable_member(self, engine: Engine, instance: Instance) -> str:
        entity = instance.entity
        if not entity.flags & f.INTERFACE:
            return self.call_member
        name = engine.remember(("abstract", entity), lambdas.abstract_method, engine, entity)
        return name or self.call_member
