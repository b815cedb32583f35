<?php
// Containers have one type parameter, that of their values.

/** @template V */
interface Traversable {
    /** @return V */
    function current();
}

/**
 * @template V
 * @extends Traversable<V>
 */
interface Iterator extends Traversable {}

/**
 * @template V
 * @extends Traversable<V>
 */
interface IteratorAggregate extends Traversable {}

/**
 * @template V
 * @extends Iterator<V>
 */
class Generator implements Iterator {}

/** @template V */
interface ArrayAccess {
    /** @return V */
    function offsetGet($key);
}

/**
 * @template V
 * @implements Traversable<V>
 * @implements ArrayAccess<V>
 */
class ArrayObject implements Traversable, ArrayAccess {
    /** @param V[] $items */
    function __construct($items) {}
}

/**
 * @template V
 * @extends ArrayObject<V>
 */
class ArrayIterator extends ArrayObject {}

/**
 * @template V
 * @extends ArrayObject<V>
 */
class SplQueue extends ArrayObject {
    /** @return V */
    function dequeue() {}
}

/**
 * @template V
 * @extends ArrayObject<V>
 */
class SplStack extends ArrayObject {
    /** @return V */
    function pop() {}
    /** @return V */
    function top() {}
}

/**
 * @template V
 * @template R
 * @param callable(V): R $callback
 * @param V[] $items
 * @return R[]
 */
function array_map($callback, $items) {}

/**
 * @template V
 * @param V[] $items
 * @param callable(V) $callback
 * @return V[]
 */
function array_filter($items, $callback) {}

/**
 * @template V
 * @param Traversable<V> $items
 * @return V[]
 */
function iterator_to_array($items) {}

/**
 * @template V
 * @param V[] $items
 * @param callable(V, V) $callback
 */
function usort($items, $callback) {}

/**
 * @template V
 * @param V[] $items
 * @param callable(V, V) $callback
 */
function uasort($items, $callback) {}

/**
 * @template V
 * @param V[] $items
 * @return V[]
 */
function array_merge($items) {}

/**
 * @template V
 * @param V[] $items
 * @return V[]
 */
function array_reverse($items) {}

/**
 * @template V
 * @param V[] $items
 * @return V[]
 */
function array_slice($items) {}

/**
 * @template V
 * @param V[] $items
 * @return V[]
 */
function array_unique($items) {}

/**
 * @template V
 * @param V[] $items
 * @return V[]
 */
function array_values($items) {}

/**
 * @template V
 * @param V[] $items
 * @return V
 */
function array_pop($items) {}

/**
 * @template V
 * @param V[] $items
 * @return V
 */
function array_shift($items) {}

/**
 * @template V
 * @param V[] $items
 * @return V
 */
function current($items) {}

/**
 * @template V
 * @param V[] $items
 * @return V
 */
function end($items) {}

/**
 * @template V
 * @param V[] $items
 * @return V
 */
function reset($items) {}
