import java.util.*;
import java.util.function.*;

interface Callable<V> { V call(); }
interface Executor { void execute(Runnable task); }
interface ExecutorService extends Executor {
    <T> Future<T> submit(Callable<T> task);
    <T> List<Future<T>> invokeAll(Collection<Callable<T>> tasks, Object... timeout);
}
interface ScheduledExecutorService extends ExecutorService {}
interface Future<V> { V get(Object... timeout); V resultNow(); boolean isDone(); }
class FutureTask<V> implements Future<V> { FutureTask(Callable<V> task) {} }
class ForkJoinTask<V> implements Future<V> { V join(); V invoke(); }
class RecursiveTask<V> extends ForkJoinTask<V> {}

interface CompletionStage<T> {
    <U> CompletableFuture<U> thenApply(Function<T, U> change);
    <U> CompletableFuture<U> thenApplyAsync(Function<T, U> change, Executor... executor);
    <U> CompletableFuture<U> thenCompose(Function<T, CompletionStage<U>> change);
    <U> CompletableFuture<U> thenComposeAsync(Function<T, CompletionStage<U>> change, Executor... executor);
    CompletableFuture<Void> thenAccept(Consumer<T> action);
    CompletableFuture<Void> thenAcceptAsync(Consumer<T> action, Executor... executor);
    CompletableFuture<Void> thenRun(Runnable action);
    CompletableFuture<Void> thenRunAsync(Runnable action, Executor... executor);
    <U, V> CompletableFuture<V> thenCombine(CompletionStage<U> other, BiFunction<T, U, V> combine);
    <U, V> CompletableFuture<V> thenCombineAsync(CompletionStage<U> other, BiFunction<T, U, V> combine, Executor... executor);
    <U> CompletableFuture<U> handle(BiFunction<T, Throwable, U> change);
    <U> CompletableFuture<U> handleAsync(BiFunction<T, Throwable, U> change, Executor... executor);
    CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> action);
    CompletableFuture<T> whenCompleteAsync(BiConsumer<T, Throwable> action, Executor... executor);
    CompletableFuture<T> exceptionally(Function<Throwable, T> recover);
    CompletableFuture<T> exceptionallyAsync(Function<Throwable, T> recover, Executor... executor);
    CompletableFuture<T> exceptionallyCompose(Function<Throwable, CompletionStage<T>> recover);
    CompletableFuture<T> exceptionallyComposeAsync(Function<Throwable, CompletionStage<T>> recover, Executor... executor);
    CompletableFuture<T> toCompletableFuture();
}
class CompletableFuture<T> implements Future<T>, CompletionStage<T> {
    static <U> CompletableFuture<U> completedFuture(U value);
    static <U> CompletableFuture<U> failedFuture(Throwable failure);
    static <U> CompletableFuture<U> supplyAsync(Supplier<U> task, Executor... executor);
    static CompletableFuture<Void> runAsync(Runnable task, Executor... executor);
    static CompletableFuture<Void> allOf(Object... futures);
    CompletableFuture<T> completeAsync(Supplier<T> task, Executor... executor);
    CompletableFuture<T> orTimeout(Object... timeout);
    CompletableFuture<T> copy();
    boolean complete(T value);
    T join();
    T getNow(T fallback);
}

interface BlockingQueue<E> extends Queue<E> { E take(); E poll(long timeout, Object unit); }
interface BlockingDeque<E> extends BlockingQueue<E>, Deque<E> { E takeFirst(); E takeLast(); }
class ArrayBlockingQueue<E> implements BlockingQueue<E> {}
class LinkedBlockingQueue<E> implements BlockingQueue<E> {}
class PriorityBlockingQueue<E> implements BlockingQueue<E> {}
class LinkedBlockingDeque<E> implements BlockingDeque<E> {}
class ConcurrentLinkedQueue<E> implements Queue<E> {}
class ConcurrentLinkedDeque<E> implements Deque<E> {}
class CopyOnWriteArrayList<E> implements List<E> {}
class CopyOnWriteArraySet<E> implements Set<E> {}
class ConcurrentSkipListSet<E> implements NavigableSet<E> {}
interface ConcurrentMap<K, V> extends Map<K, V> {}
interface ConcurrentNavigableMap<K, V> extends ConcurrentMap<K, V>, NavigableMap<K, V> {}
class ConcurrentHashMap<K, V> implements ConcurrentMap<K, V> {}
class ConcurrentSkipListMap<K, V> implements ConcurrentNavigableMap<K, V> {}
