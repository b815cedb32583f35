interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T value); default Consumer<T> andThen(Consumer<T> next); }
interface BiConsumer<T, U> { void accept(T first, U second); }
interface Predicate<T> {
    boolean test(T value);
    static <S> Predicate<S> not(Predicate<S> predicate);
    default Predicate<T> and(Predicate<T> other);
    default Predicate<T> or(Predicate<T> other);
    default Predicate<T> negate();
}
interface BiPredicate<T, U> { boolean test(T first, U second); }
interface Function<T, R> {
    R apply(T value);
    static <S> Function<S, S> identity();
    default <V> Function<T, V> andThen(Function<R, V> next);
    default <V> Function<V, R> compose(Function<V, T> earlier);
}
interface BiFunction<T, U, R> { R apply(T first, U second); }
interface UnaryOperator<T> extends Function<T, T> {}
interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface IntFunction<R> { R apply(int value); }
interface LongFunction<R> { R apply(long value); }
interface ToIntFunction<T> { int applyAsInt(T value); }
interface ToLongFunction<T> { long applyAsLong(T value); }
interface ToDoubleFunction<T> { double applyAsDouble(T value); }
interface ObjIntConsumer<T> { void accept(T value, int number); }
