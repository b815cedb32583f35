// Outlines hold only what carries a type from one call to the next.
class Object {}
class Boolean {}

// A number extends the types that it widens to.
class Double {}
class Int64 : Double {}
class Int32 : Int64 {}
class Char : Int32 {}

class String : IEnumerable<char> {
    static string Format(params object[] parts);
    static string Join(params object[] parts);
    string Replace(params object[] parts);
    string Substring(params int[] range);
    string Trim(params char[] marks);
    string ToLowerInvariant();
    string[] Split(params object[] separators);
}
class ValueTuple<T> {}
class Lazy<T> { Lazy(Func<T> make); T Value { get; } }
class Task {
    static Task<T> FromResult<T>(T value);
    static Task<T> Run<T>(Func<Task<T>> work, params object[] options);
    static Task<T[]> WhenAll<T>(IEnumerable<Task<T>> tasks);
}
class Task<T> : Task { T Result { get; } Task<T> ConfigureAwait(bool resume); Task<T> GetAwaiter(); T GetResult(); }
class ValueTask<T> : Task<T> {}

delegate void Action();
delegate void Action<A>(A first);
delegate void Action<A, B>(A first, B second);
delegate void Action<A, B, C>(A first, B second, C third);
delegate R Func<R>();
delegate R Func<A, R>(A first);
delegate R Func<A, B, R>(A first, B second);
delegate R Func<A, B, C, R>(A first, B second, C third);
delegate R Func<A, B, C, D, R>(A first, B second, C third, D fourth);
delegate bool Predicate<T>(T value);
delegate void EventHandler<T>(object sender, T details);

interface IEnumerator<T> { T Current { get; } }
interface IEnumerable<T> { IEnumerator<T> GetEnumerator(); }
interface IAsyncEnumerable<T> : IEnumerable<T> {}
interface IOrderedEnumerable<T> : IEnumerable<T> {}
interface IQueryable<T> : IEnumerable<T> {}
class DbSet<T> : IQueryable<T> {}
interface IGrouping<K, T> : IEnumerable<T> { K Key { get; } }
interface IReadOnlyCollection<T> : IEnumerable<T> {}
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int index] { get; } }
interface ICollection<T> : IReadOnlyCollection<T> { void Add(T item); }
interface IList<T> : ICollection<T>, IReadOnlyList<T> {}
interface ISet<T> : ICollection<T> {}
class Array<T> : IList<T> {}
class Span<T> : IReadOnlyList<T> {}
class Collection<T> : IList<T> {}
class ImmutableArray<T> : IList<T> {}
class List<T> : IList<T> { void ForEach(Action<T> action); T Find(Predicate<T> test); int RemoveAll(Predicate<T> test); }
class HashSet<T> : ISet<T> {}
class Queue<T> : IReadOnlyCollection<T> { T Dequeue(); T Peek(); bool TryDequeue(out T item); }
class Stack<T> : IReadOnlyCollection<T> { T Pop(); T Peek(); bool TryPop(out T item); }
class KeyValuePair<K, V> { K Key { get; } V Value { get; } }
interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
    V this[K key] { get; }
    ICollection<K> Keys { get; }
    ICollection<V> Values { get; }
    bool TryGetValue(K key, out V value);
    V GetValueOrDefault(K key, params V[] fallback);
}
interface IDictionary<K, V> : IReadOnlyDictionary<K, V> {}
class Dictionary<K, V> : IDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V> { V GetOrAdd(K key, Func<K, V> make); bool TryRemove(K key, out V value); }

static class Enumerable {
    static T First<T>(this IEnumerable<T> items, Func<T, object> test = null);
    static T FirstOrDefault<T>(this IEnumerable<T> items, Func<T, object> test = null);
    static T Last<T>(this IEnumerable<T> items, Func<T, object> test = null);
    static T LastOrDefault<T>(this IEnumerable<T> items, Func<T, object> test = null);
    static T Single<T>(this IEnumerable<T> items, Func<T, object> test = null);
    static T SingleOrDefault<T>(this IEnumerable<T> items, Func<T, object> test = null);
    static T MaxBy<T>(this IEnumerable<T> items, Func<T, object> test = null);
    static T MinBy<T>(this IEnumerable<T> items, Func<T, object> test = null);
    static IEnumerable<T> Where<T>(this IEnumerable<T> items, Func<T, object> test, params object[] options);
    static IEnumerable<T> OrderBy<T>(this IEnumerable<T> items, Func<T, object> test, params object[] options);
    static IEnumerable<T> OrderByDescending<T>(this IEnumerable<T> items, Func<T, object> test, params object[] options);
    static IEnumerable<T> ThenBy<T>(this IEnumerable<T> items, Func<T, object> test, params object[] options);
    static IEnumerable<T> ThenByDescending<T>(this IEnumerable<T> items, Func<T, object> test, params object[] options);
    static IEnumerable<T> DistinctBy<T>(this IEnumerable<T> items, Func<T, object> test, params object[] options);
    static IEnumerable<T> TakeWhile<T>(this IEnumerable<T> items, Func<T, object> test, params object[] options);
    static IEnumerable<T> SkipWhile<T>(this IEnumerable<T> items, Func<T, object> test, params object[] options);
    static IEnumerable<T> Skip<T>(this IEnumerable<T> items, params object[] options);
    static IEnumerable<T> Take<T>(this IEnumerable<T> items, params object[] options);
    static IEnumerable<T> Concat<T>(this IEnumerable<T> items, params object[] options);
    static IEnumerable<T> Append<T>(this IEnumerable<T> items, params object[] options);
    static IEnumerable<T> Distinct<T>(this IEnumerable<T> items, params object[] options);
    static IEnumerable<T> Except<T>(this IEnumerable<T> items, params object[] options);
    static IEnumerable<T> Union<T>(this IEnumerable<T> items, params object[] options);
    static IEnumerable<T> Reverse<T>(this IEnumerable<T> items, params object[] options);
    static IEnumerable<T> AsEnumerable<T>(this IEnumerable<T> items, params object[] options);
    static bool Any<T>(this IEnumerable<T> items, Func<T, object> test = null);
    static bool All<T>(this IEnumerable<T> items, Func<T, object> test = null);
    static int Count<T>(this IEnumerable<T> items, Func<T, object> test = null);
    static int Sum<T>(this IEnumerable<T> items, Func<T, object> test = null);
    static R Max<T, R>(this IEnumerable<T> items, Func<T, R> amount);
    static R Min<T, R>(this IEnumerable<T> items, Func<T, R> amount);
    static T ElementAt<T>(this IEnumerable<T> items, int index);
    static List<T> ToList<T>(this IEnumerable<T> items);
    static T[] ToArray<T>(this IEnumerable<T> items);
    static HashSet<T> ToHashSet<T>(this IEnumerable<T> items, params object[] options);
    static IEnumerable<R> Select<T, R>(this IEnumerable<T> items, Func<T, R> change);
    static IEnumerable<R> SelectMany<T, R>(this IEnumerable<T> items, Func<T, IEnumerable<R>> change);
    static IEnumerable<IGrouping<K, T>> GroupBy<T, K>(this IEnumerable<T> items, Func<T, K> key, params object[] options);
    static Dictionary<K, T> ToDictionary<T, K>(this IEnumerable<T> items, Func<T, K> key);
    static Dictionary<K, V> ToDictionary<T, K, V>(this IEnumerable<T> items, Func<T, K> key, Func<T, V> value, params object[] options);
    static IEnumerable<T> AsNoTracking<T>(this IEnumerable<T> items);
    static IEnumerable<T> Include<T>(this IEnumerable<T> items, Func<T, object> related);
    static Task<List<T>> ToListAsync<T>(this IEnumerable<T> items, params object[] options);
    static Task<T> FirstOrDefaultAsync<T>(this IEnumerable<T> items, Func<T, object> test = null, params object[] options);
    static IEnumerable<R> OfType<R>(this object items);
    static IEnumerable<R> Cast<R>(this object items);
    static T GetRequiredService<T>(this object provider);
    static T GetService<T>(this object provider);
}
