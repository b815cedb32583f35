import java.util.*;
import java.util.function.*;

interface Stream<T> {
    static <S> Stream<S> of(S... elements);
    static <S> Stream<S> of(S[] elements);
    static <S> Stream<S> ofNullable(S element);
    static <S> Stream<S> concat(Stream<S> first, Stream<S> second);
    static <S> Stream<S> generate(Supplier<S> make);
    static <S> Stream<S> iterate(S seed, UnaryOperator<S>... steps);
    Stream<T> filter(Predicate<T> test);
    Stream<T> takeWhile(Predicate<T> test);
    Stream<T> dropWhile(Predicate<T> test);
    Stream<T> peek(Consumer<T> action);
    Stream<T> sorted(Comparator<T>... order);
    Stream<T> distinct();
    Stream<T> parallel();
    Stream<T> sequential();
    Stream<T> limit(long count);
    Stream<T> skip(long count);
    <R> Stream<R> map(Function<T, R> change);
    <R> Stream<R> flatMap(Function<T, Stream<R>> change);
    <R> Stream<R> mapMulti(BiConsumer<T, Consumer<R>> change);
    IntStream mapToInt(ToIntFunction<T> change);
    LongStream mapToLong(ToLongFunction<T> change);
    DoubleStream mapToDouble(ToDoubleFunction<T> change);
    void forEach(Consumer<T> action);
    void forEachOrdered(Consumer<T> action);
    boolean anyMatch(Predicate<T> test);
    boolean allMatch(Predicate<T> test);
    boolean noneMatch(Predicate<T> test);
    Optional<T> findFirst();
    Optional<T> findAny();
    Optional<T> min(Comparator<T> order);
    Optional<T> max(Comparator<T> order);
    Optional<T> reduce(BinaryOperator<T> combine);
    T reduce(T start, BinaryOperator<T> combine);
    <U> U reduce(U start, BiFunction<U, T, U> add, BinaryOperator<U> combine);
    <R, A> R collect(Collector<T, A, R> collector);
    <R> R collect(Supplier<R> start, BiConsumer<R, T> add, BiConsumer<R, R> combine);
    <A> A[] toArray(IntFunction<A[]> make);
    List<T> toList();
    Iterator<T> iterator();
}
interface IntStream {
    static IntStream range(int from, int to);
    static IntStream rangeClosed(int from, int to);
    IntStream filter(Predicate<Integer> test);
    IntStream map(UnaryOperator<Integer> change);
    <R> Stream<R> mapToObj(IntFunction<R> change);
    Stream<Integer> boxed();
}
interface LongStream { static LongStream range(long from, long to); <R> Stream<R> mapToObj(LongFunction<R> change); }
interface DoubleStream {}
class StreamSupport { static <T> Stream<T> stream(Spliterator<T> elements, boolean parallel); }

interface Collector<T, A, R> {}
class Collectors {
    static <T> Collector<T, ?, List<T>> toList();
    static <T> Collector<T, ?, List<T>> toUnmodifiableList();
    static <T> Collector<T, ?, Set<T>> toSet();
    static <T> Collector<T, ?, Set<T>> toUnmodifiableSet();
    static <T> Collector<T, ?, Collection<T>> toCollection(Object make);
    static <T> Collector<T, ?, String> joining(Object... separators);
    static <T, K, V> Collector<T, ?, Map<K, V>> toMap(Function<T, K> key, Function<T, V> value, BinaryOperator<V>... more);
    static <T, K, V> Collector<T, ?, Map<K, V>> toUnmodifiableMap(Function<T, K> key, Function<T, V> value, BinaryOperator<V>... more);
    static <T, K> Collector<T, ?, Map<K, List<T>>> groupingBy(Function<T, K> key);
    static <T, K, D> Collector<T, ?, Map<K, D>> groupingBy(Function<T, K> key, Collector<T, ?, D> then);
    static <T, K, D> Collector<T, ?, Map<K, D>> groupingBy(Function<T, K> key, Object make, Collector<T, ?, D> then);
    static <T> Collector<T, ?, Map<Boolean, List<T>>> partitioningBy(Predicate<T> test);
    static <T, U, R> Collector<T, ?, R> mapping(Function<T, U> change, Collector<U, ?, R> then);
    static <T, R, S> Collector<T, ?, S> collectingAndThen(Collector<T, ?, R> first, Function<R, S> then);
    static <T> Collector<T, ?, Integer> summingInt(ToIntFunction<T> amount);
    static <T> Collector<T, ?, Long> summingLong(ToLongFunction<T> amount);
}
