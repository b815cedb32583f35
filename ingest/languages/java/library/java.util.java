import java.util.function.*;
import java.util.stream.Stream;

interface Iterator<E> { boolean hasNext(); E next(); default void forEachRemaining(Consumer<E> action); }
interface ListIterator<E> extends Iterator<E> { E previous(); }
interface Enumeration<E> { boolean hasMoreElements(); E nextElement(); Iterator<E> asIterator(); }
interface Spliterator<E> { boolean tryAdvance(Consumer<E> action); void forEachRemaining(Consumer<E> action); }

interface Collection<E> extends Iterable<E> {
    int size();
    boolean isEmpty();
    boolean add(E element);
    boolean addAll(Collection<E> elements);
    boolean remove(Object element);
    boolean contains(Object element);
    boolean removeIf(Predicate<E> test);
    Stream<E> stream();
    Stream<E> parallelStream();
    Spliterator<E> spliterator();
    Object[] toArray();
    <T> T[] toArray(T[] array);
}
interface SequencedCollection<E> extends Collection<E> {
    E getFirst();
    E getLast();
    E removeFirst();
    E removeLast();
    SequencedCollection<E> reversed();
}
interface List<E> extends SequencedCollection<E> {
    static <T> List<T> of(T... elements);
    static <T> List<T> of(T[] elements);
    static <T> List<T> copyOf(Collection<T> elements);
    E get(int index);
    E set(int index, E element);
    E remove(int index);
    void add(int index, E element);
    List<E> subList(int from, int to);
    List<E> reversed();
    ListIterator<E> listIterator(int... index);
    void sort(Comparator<E> order);
    void replaceAll(UnaryOperator<E> change);
}
interface Set<E> extends Collection<E> {
    static <T> Set<T> of(T... elements);
    static <T> Set<T> copyOf(Collection<T> elements);
}
interface SortedSet<E> extends Set<E>, SequencedCollection<E> {
    E first();
    E last();
    SortedSet<E> headSet(Object... bound);
    SortedSet<E> tailSet(Object... bound);
}
interface NavigableSet<E> extends SortedSet<E> {
    E floor(E element);
    E ceiling(E element);
    E lower(E element);
    E higher(E element);
    E pollFirst();
    E pollLast();
    NavigableSet<E> descendingSet();
}
interface Queue<E> extends Collection<E> { boolean offer(E element); E peek(); E poll(); E element(); E remove(); }
interface Deque<E> extends Queue<E>, SequencedCollection<E> {
    void push(E element);
    E pop();
    E peekFirst();
    E peekLast();
    E pollFirst();
    E pollLast();
    Iterator<E> descendingIterator();
}
class AbstractCollection<E> implements Collection<E> {}
class AbstractList<E> implements List<E> {}
class AbstractSet<E> implements Set<E> {}
class AbstractQueue<E> implements Queue<E> {}
class ArrayList<E> extends AbstractList<E> { ArrayList(Collection<E> elements) {} }
class LinkedList<E> implements List<E>, Deque<E> { LinkedList(Collection<E> elements) {} }
class Vector<E> extends AbstractList<E> { E elementAt(int index); E firstElement(); E lastElement(); Enumeration<E> elements(); }
class Stack<E> extends Vector<E> { E push(E element); E pop(); E peek(); }
class ArrayDeque<E> implements Deque<E> { ArrayDeque(Collection<E> elements) {} }
class PriorityQueue<E> extends AbstractQueue<E> { PriorityQueue(Comparator<E> order) {} PriorityQueue(int size, Comparator<E> order) {} }
class HashSet<E> extends AbstractSet<E> { HashSet(Collection<E> elements) {} }
class LinkedHashSet<E> extends HashSet<E> { LinkedHashSet(Collection<E> elements) {} }
class TreeSet<E> implements NavigableSet<E> { TreeSet(Collection<E> elements) {} TreeSet(Comparator<E> order) {} }
class EnumSet<E> extends AbstractSet<E> {
    static <T> EnumSet<T> of(T... elements);
    static <T> EnumSet<T> allOf(Class<T> type);
    static <T> EnumSet<T> noneOf(Class<T> type);
}

interface Map<K, V> {
    interface Entry<K, V> { K getKey(); V getValue(); V setValue(V value); }
    static <A, B> Map<A, B> of(A key, B value, Object... more);
    static <A, B> Map<A, B> copyOf(Map<A, B> map);
    static <A, B> Entry<A, B> entry(A key, B value);
    int size();
    V get(Object key);
    V getOrDefault(Object key, V fallback);
    V put(K key, V value);
    V putIfAbsent(K key, V value);
    V replace(K key, V value);
    V remove(Object key);
    V compute(K key, BiFunction<K, V, V> change);
    V computeIfPresent(K key, BiFunction<K, V, V> change);
    V computeIfAbsent(K key, Function<K, V> make);
    V merge(K key, V value, BiFunction<V, V, V> combine);
    Set<K> keySet();
    Collection<V> values();
    Set<Entry<K, V>> entrySet();
    void forEach(BiConsumer<K, V> action);
    void replaceAll(BiFunction<K, V, V> change);
}
interface SortedMap<K, V> extends Map<K, V> {
    K firstKey();
    K lastKey();
    Entry<K, V> firstEntry();
    Entry<K, V> lastEntry();
    SortedMap<K, V> headMap(Object... bound);
    SortedMap<K, V> tailMap(Object... bound);
    SortedMap<K, V> subMap(Object... bounds);
}
interface NavigableMap<K, V> extends SortedMap<K, V> {
    Entry<K, V> floorEntry(K key);
    Entry<K, V> ceilingEntry(K key);
    Entry<K, V> lowerEntry(K key);
    Entry<K, V> higherEntry(K key);
    Entry<K, V> pollFirstEntry();
    NavigableMap<K, V> descendingMap();
}
class AbstractMap<K, V> implements Map<K, V> {
    static class SimpleEntry<K, V> implements Map.Entry<K, V> { SimpleEntry(K key, V value) {} }
    static class SimpleImmutableEntry<K, V> implements Map.Entry<K, V> { SimpleImmutableEntry(K key, V value) {} }
}
class HashMap<K, V> extends AbstractMap<K, V> { HashMap(Map<K, V> map) {} }
class LinkedHashMap<K, V> extends HashMap<K, V> { LinkedHashMap(Map<K, V> map) {} }
class TreeMap<K, V> implements NavigableMap<K, V> { TreeMap(Map<K, V> map) {} TreeMap(Comparator<K> order) {} }
class EnumMap<K, V> extends AbstractMap<K, V> {}
class WeakHashMap<K, V> extends AbstractMap<K, V> {}
class IdentityHashMap<K, V> extends AbstractMap<K, V> {}
class Hashtable<K, V> implements Map<K, V> { Enumeration<K> keys(); Enumeration<V> elements(); }

class Optional<T> {
    static <S> Optional<S> of(S value);
    static <S> Optional<S> ofNullable(S value);
    static <S> Optional<S> empty();
    T get();
    T orElse(T other);
    T orElseGet(Supplier<T> other);
    T orElseThrow(Object... failure);
    Optional<T> or(Supplier<Optional<T>> other);
    Optional<T> filter(Predicate<T> test);
    <U> Optional<U> map(Function<T, U> change);
    <U> Optional<U> flatMap(Function<T, Optional<U>> change);
    void ifPresent(Consumer<T> action);
    void ifPresentOrElse(Consumer<T> action, Runnable otherwise);
    Stream<T> stream();
}
interface Comparator<T> {
    int compare(T one, T other);
    static <S, U> Comparator<S> comparing(Function<S, U> key, Comparator<U>... order);
    static <S> Comparator<S> comparingInt(ToIntFunction<S> key);
    static <S> Comparator<S> comparingLong(ToLongFunction<S> key);
    static <S> Comparator<S> comparingDouble(ToDoubleFunction<S> key);
    default Comparator<T> reversed();
    default <U> Comparator<T> thenComparing(Function<T, U> key, Comparator<U>... order);
    default Comparator<T> thenComparingInt(ToIntFunction<T> key);
}
class ServiceLoader<S> implements Iterable<S> {
    interface Provider<S> extends Supplier<S> {}
    static <T> ServiceLoader<T> load(Class<T> service, Object... loader);
    Optional<S> findFirst();
    Stream<Provider<S>> stream();
}
class Objects {
    static <T> T requireNonNull(T value, Object... message);
    static <T> T requireNonNullElse(T value, T other);
    static <T> T requireNonNullElseGet(T value, Supplier<T> other);
}
class Arrays {
    static <T> List<T> asList(T... elements);
    static <T> List<T> asList(T[] elements);
    static <T> Stream<T> stream(T[] elements, int... range);
    static <T> T[] copyOf(T[] elements, int length);
    static <T> T[] copyOfRange(T[] elements, int from, int to);
    static <T> void sort(T[] elements, Comparator<T> order);
}
class Collections {
    static <T> List<T> emptyList();
    static <T> List<T> list(Enumeration<T> elements);
    static <T> List<T> singletonList(T element);
    static <T> Set<T> singleton(T element);
    static <T> Collection<T> unmodifiableCollection(Collection<T> elements);
    static <T> List<T> unmodifiableList(List<T> elements);
    static <T> List<T> synchronizedList(List<T> elements);
    static <T> Set<T> unmodifiableSet(Set<T> elements);
    static <K, V> Map<K, V> unmodifiableMap(Map<K, V> map);
    static <K, V> Map<K, V> synchronizedMap(Map<K, V> map);
    static <T> T min(Collection<T> elements, Comparator<T>... order);
    static <T> T max(Collection<T> elements, Comparator<T>... order);
    static <T> void sort(List<T> elements, Comparator<T>... order);
}
