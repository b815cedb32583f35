"""Methods that a class may inherit from a base outside the project.

A call with no receiver runs the method of the innermost class that has one of its name. Outlines
hold only a few of their classes' methods, and other libraries have none. So an outer method is
proven only if no base on the way is likely to have its name.
"""

from collections.abc import Iterator
from string import digits

from ingest.languages.nominal.vocabulary import OVERRIDING
from ingest.resolve import entities
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity
from ingest.resolve.values import External, Instance, Value, upper_bound

_OF_A_COLLECTION = (
    "add addAll clear contains containsAll forEach isEmpty iterator remove removeAll removeIf "
    "retainAll size spliterator stream toArray"
)
_OF_AN_INPUT = (
    "available close lines mark markSupported read readAllBytes readLine readNBytes ready reset "
    "skip skipNBytes transferTo"
)
_OF_AN_OUTPUT = "append close flush format newLine print printf println write"
_OF_A_THROWABLE = (
    "addSuppressed fillInStackTrace getCause getLocalizedMessage getMessage getStackTrace "
    "getSuppressed initCause printStackTrace setStackTrace"
)
_OF_AN_ATOMIC = (
    "addAndGet compareAndSet decrementAndGet get getAndAdd getAndDecrement getAndIncrement "
    "getAndSet incrementAndGet lazySet set updateAndGet"
)
_OF_A_FUTURE = (
    "cancel complete completeExceptionally fork get getNow invoke invokeAll isCancelled isDone "
    "join run set setException"
)
_WRITTEN = {
    "Collection Queue Set": _OF_A_COLLECTION,
    "List": "get indexOf lastIndexOf listIterator removeAt removeRange set sort subList",
    "Deque": "addFirst addLast offerFirst offerLast peek poll pop push",
    "Map": "clear containsKey containsValue entrySet get isEmpty keySet put putAll remove size",
    "Iterator": "forEachRemaining hasNext next remove",
    "InputStream Reader": _OF_AN_INPUT,
    "OutputStream PrintStream Writer": _OF_AN_OUTPUT,
    "Error Exception Throwable": _OF_A_THROWABLE,
    "AtomicBoolean AtomicInteger AtomicLong AtomicReference": _OF_AN_ATOMIC,
    "Future FutureTask": _OF_A_FUTURE,
    "Thread": (
        "currentThread getId getName getPriority getState interrupt interrupted isAlive isDaemon "
        "isInterrupted join resume run setDaemon setName setPriority sleep start stop suspend yield"
    ),
    "ThreadLocal": "get initialValue remove set",
    "TimerTask": "cancel run scheduledExecutionTime",
    "ExecutorService ThreadPoolExecutor": (
        "awaitTermination close execute invokeAll isShutdown isTerminated remove shutdown "
        "shutdownNow submit"
    ),
    "Lock": "isLocked lock lockInterruptibly newCondition tryLock unlock",
    "ClassLoader": (
        "defineClass findClass findLoadedClass findResource getName getParent getResource "
        "getResourceAsStream getResources loadClass resolveClass"
    ),
    "StringBuilder": "append clear delete indexOf insert length replace reverse setLength",
    "Enum": "compareTo name ordinal",
    # By convention these only have methods that are there to be overridden.
    "Action Callback Closeable Function Handler Listener Observer": "",
    "Serializable Subscriber Visitor": "",
}
_METHODS = {
    ending: frozenset(names.split())
    for endings, names in _WRITTEN.items()
    for ending in endings.split()
}
"""By how the name of a class ends, the methods that it has or that its kind commonly has."""
_ENDINGS = sorted(_METHODS, key=len, reverse=True)
_ALL = frozenset[str]().union(*_METHODS.values())
_COMMON = _ALL - _METHODS["Thread"] - _METHODS["ClassLoader"] | {"getName", "run", "start", "stop"}
"""What a base of no known kind is taken to have."""


def may_hide(engine: Engine, receiver: Value, method: Entity, holder: Value) -> bool:
    """Whether an inner receiver may have a method named like this one of the outer `holder`."""
    if method.flags & OVERRIDING:
        theirs = {base for base in _outside_bases(engine, holder) if type(base) is External}
        if not theirs.isdisjoint(_outside_bases(engine, receiver)):
            return True
    return method.name in _ALL and any(
        method.name in _methods_of(base) for base in _outside_bases(engine, receiver)
    )


def _methods_of(base: Entity | External) -> frozenset[str]:
    if isinstance(base, External):
        name = base.name.rstrip(digits)
        return next((_METHODS[ending] for ending in _ENDINGS if name.endswith(ending)), _COMMON)
    return _METHODS.get(base.name, frozenset())


def _outside_bases(engine: Engine, receiver: Value) -> Iterator[Entity | External]:
    """The outlined classes and the unknown ones that it is or extends."""
    bound = upper_bound(receiver)
    if type(bound) is External:
        yield bound
    for layer in entities.lineage(engine, bound.entity).layers if type(bound) is Instance else ():
        if layer.entity.file.in_library:
            yield layer.entity
        yield from (b for b in entities.bases(engine, layer.entity) if type(b) is External)
