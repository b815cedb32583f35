import java.util.function.UnaryOperator;

class AtomicReference<V> {
    AtomicReference(V value) {}
    V get();
    V getAndSet(V value);
    V compareAndExchange(V expected, V value);
    V getAndUpdate(UnaryOperator<V> change);
    V updateAndGet(UnaryOperator<V> change);
}
class AtomicReferenceArray<E> { E get(int index); E getAndSet(int index, E value); }
