// Outlines hold only what carries a type from one call to the next.
import java.lang.Array
import java.lang.Boolean
import java.lang.Byte
import java.lang.CharSequence
import java.lang.Character as Char
import java.lang.Double
import java.lang.Enum
import java.lang.Float
import java.lang.Integer as Int
import java.lang.Iterable
import java.lang.Long
import java.lang.Short
import java.lang.String
import java.util.ArrayDeque
import java.util.ArrayList
import java.util.Collection
import java.util.Collection as MutableCollection
import java.util.HashMap
import java.util.HashSet
import java.util.Iterator
import java.util.LinkedHashMap
import java.util.LinkedHashSet
import java.util.List
import java.util.List as MutableList
import java.util.Map
import java.util.Map as MutableMap
import java.util.Set
import java.util.Set as MutableSet

class Any
class KClass<T>(val java: Class<T>)
data class Pair<A, B>(val first: A, val second: B)
data class Triple<A, B, C>(val first: A, val second: B, val third: C)
data class IndexedValue<T>(val index: Int, val value: T)
interface Sequence<T> : Iterable<T>
class Lazy<T>(val value: T) {
    fun getValue(owner: Any, property: Any): T
}
class Result<T> {
    fun getOrNull(): T
    fun getOrThrow(): T
    fun getOrElse(recover: (Throwable) -> T): T
    fun onSuccess(action: (T) -> Unit): Result<T>
    fun onFailure(action: (Throwable) -> Unit): Result<T>
    fun <R> map(change: (T) -> R): Result<R>
}

fun <T, R> T.let(block: (T) -> R): R
fun <T, R> T.use(block: (T) -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <T> T.also(block: (T) -> Unit): T
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.takeIf(test: (T) -> Boolean): T
fun <T> T.takeUnless(test: (T) -> Boolean): T
fun <A, B> A.to(other: B): Pair<A, B>
fun <R> run(block: () -> R): R
fun <R> runCatching(block: () -> R): Result<R>
fun <T, R> with(receiver: T, block: T.() -> R): R
fun <R> synchronized(lock: Any, block: () -> R): R
fun <T> lazy(mode: Any = 0, make: () -> T): Lazy<T>
fun <T> requireNotNull(value: T, message: () -> Any = {}): T
fun <T> checkNotNull(value: T, message: () -> Any = {}): T
fun require(test: Boolean, message: () -> Any = {})
fun check(test: Boolean, message: () -> Any = {})
fun repeat(times: Int, action: (Int) -> Unit)
fun error(message: Any)
fun println(message: Any = "")
fun buildString(block: StringBuilder.() -> Unit): String
fun <T> buildList(block: List<T>.() -> Unit): List<T>
fun <K, V> buildMap(block: Map<K, V>.() -> Unit): Map<K, V>

fun <T> arrayOf(vararg items: T): Array<T>
fun <T> sequenceOf(vararg items: T): Sequence<T>
fun <T> generateSequence(seed: T, next: (T) -> T): Sequence<T>
fun <T> listOf(vararg items: T): List<T>
fun <T> listOfNotNull(vararg items: T): List<T>
fun <T> mutableListOf(vararg items: T): List<T>
fun <T> arrayListOf(vararg items: T): List<T>
fun <T> emptyList(vararg items: T): List<T>
fun <T> setOf(vararg items: T): Set<T>
fun <T> mutableSetOf(vararg items: T): Set<T>
fun <T> hashSetOf(vararg items: T): Set<T>
fun <T> emptySet(vararg items: T): Set<T>
fun <K, V> mapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> hashMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> linkedMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> emptyMap(vararg pairs: Pair<K, V>): Map<K, V>

fun <T> Iterable<T>.first(test: (T) -> Any = {}): T
fun <T> Iterable<T>.firstOrNull(test: (T) -> Any = {}): T
fun <T> Iterable<T>.last(test: (T) -> Any = {}): T
fun <T> Iterable<T>.lastOrNull(test: (T) -> Any = {}): T
fun <T> Iterable<T>.single(test: (T) -> Any = {}): T
fun <T> Iterable<T>.singleOrNull(test: (T) -> Any = {}): T
fun <T> Iterable<T>.find(test: (T) -> Any = {}): T
fun <T> Iterable<T>.findLast(test: (T) -> Any = {}): T
fun <T> Iterable<T>.maxBy(test: (T) -> Any = {}): T
fun <T> Iterable<T>.maxByOrNull(test: (T) -> Any = {}): T
fun <T> Iterable<T>.minBy(test: (T) -> Any = {}): T
fun <T> Iterable<T>.minByOrNull(test: (T) -> Any = {}): T
fun <T> Iterable<T>.filter(test: (T) -> Any): List<T>
fun <T> Iterable<T>.filterNot(test: (T) -> Any): List<T>
fun <T> Iterable<T>.onEach(test: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedBy(test: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedByDescending(test: (T) -> Any): List<T>
fun <T> Iterable<T>.distinctBy(test: (T) -> Any): List<T>
fun <T> Iterable<T>.takeWhile(test: (T) -> Any): List<T>
fun <T> Iterable<T>.dropWhile(test: (T) -> Any): List<T>
fun <T> Iterable<T>.toList(vararg details: Any): List<T>
fun <T> Iterable<T>.toMutableList(vararg details: Any): List<T>
fun <T> Iterable<T>.toSet(vararg details: Any): Set<T>
fun <T> Iterable<T>.toMutableSet(vararg details: Any): Set<T>
fun <T> Iterable<T>.filterNotNull(vararg details: Any): List<T>
fun <T> Iterable<T>.distinct(vararg details: Any): List<T>
fun <T> Iterable<T>.sorted(vararg details: Any): List<T>
fun <T> Iterable<T>.sortedWith(vararg details: Any): List<T>
fun <T> Iterable<T>.reversed(vararg details: Any): List<T>
fun <T> Iterable<T>.asReversed(vararg details: Any): List<T>
fun <T> Iterable<T>.asSequence(vararg details: Any): List<T>
fun <T> Iterable<T>.orEmpty(vararg details: Any): List<T>
fun <T> Iterable<T>.take(vararg details: Any): List<T>
fun <T> Iterable<T>.drop(vararg details: Any): List<T>
fun <T> Iterable<T>.dropLast(vararg details: Any): List<T>
fun <T> Iterable<T>.plus(vararg details: Any): List<T>
fun <T> Iterable<T>.minus(vararg details: Any): List<T>
fun <T> Iterable<T>.any(test: (T) -> Any = {}): Boolean
fun <T> Iterable<T>.all(test: (T) -> Any = {}): Boolean
fun <T> Iterable<T>.none(test: (T) -> Any = {}): Boolean
fun <T> Iterable<T>.count(test: (T) -> Any = {}): Int
fun <T> Iterable<T>.sumOf(test: (T) -> Any = {}): Int
fun <T> Iterable<T>.indexOfFirst(test: (T) -> Any = {}): Int
fun <T> Iterable<T>.indexOfLast(test: (T) -> Any = {}): Int
fun <T> Iterable<T>.getOrNull(index: Int): T
fun <T> Iterable<T>.component1(): T
fun <T> Iterable<T>.component2(): T
fun <T> Iterable<T>.toTypedArray(): Array<T>
fun <T> Iterable<T>.withIndex(): List<IndexedValue<T>>
fun <T> Iterable<T>.partition(test: (T) -> Any): Pair<List<T>, List<T>>
fun <T> Iterable<T>.forEachIndexed(action: (Int, T) -> Unit)
fun <T> Iterable<T>.joinToString(vararg separators: Any, text: (T) -> Any = {}): String
fun <R> Iterable<*>.filterIsInstance(): List<R>
fun <T, R> Iterable<T>.map(change: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapNotNull(change: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapIndexed(change: (Int, T) -> R): List<R>
fun <T, R> Iterable<T>.flatMap(change: (T) -> Iterable<R>): List<R>
fun <T, R> Iterable<T>.firstNotNullOfOrNull(change: (T) -> R): R
fun <T, R> Iterable<T>.fold(start: R, add: (R, T) -> R): R
fun <T, R> Iterable<T>.zip(other: Iterable<R>): List<Pair<T, R>>
fun <T, K> Iterable<T>.groupBy(key: (T) -> K): Map<K, List<T>>
fun <T, K> Iterable<T>.associateBy(key: (T) -> K): Map<K, T>
fun <T, V> Iterable<T>.associateWith(value: (T) -> V): Map<T, V>
fun <T, K, V> Iterable<T>.associate(pair: (T) -> Pair<K, V>): Map<K, V>
fun <T> Array<T>.get(index: Int): T

val <K, V> Map<K, V>.keys: Set<K>
val <K, V> Map<K, V>.values: Collection<V>
val <K, V> Map<K, V>.entries: Set<Map.Entry<K, V>>
fun <K, V> Map<K, V>.iterator(): Iterator<Map.Entry<K, V>>
fun <K, V> Map<K, V>.getValue(key: K): V
fun <K, V> Map<K, V>.getOrPut(key: K, make: () -> V): V
fun <K, V> Map<K, V>.toMap(): Map<K, V>
fun <K, V> Map<K, V>.toMutableMap(): Map<K, V>
fun <K, V> Map<K, V>.filter(test: (Map.Entry<K, V>) -> Any): Map<K, V>
fun <K, V, R> Map<K, V>.map(change: (Map.Entry<K, V>) -> R): List<R>
fun <K, V, R> Map<K, V>.mapValues(change: (Map.Entry<K, V>) -> R): Map<K, R>
fun <K, V> Map.Entry<K, V>.component1(): K
fun <K, V> Map.Entry<K, V>.component2(): V

fun Any.toInt(): Int
fun Any.toLong(): Long
fun String.trimIndent(vararg details: Any): String
fun String.trimMargin(vararg details: Any): String
fun String.lowercase(vararg details: Any): String
fun String.uppercase(vararg details: Any): String
fun String.removePrefix(vararg details: Any): String
fun String.removeSuffix(vararg details: Any): String
fun String.substringAfter(vararg details: Any): String
fun String.substringBefore(vararg details: Any): String
