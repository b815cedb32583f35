class Queue(Generic[T]):
    def get(self) -> T: ...
    def get_nowait(self) -> T: ...

SimpleQueue = Queue
LifoQueue = Queue
PriorityQueue = Queue
