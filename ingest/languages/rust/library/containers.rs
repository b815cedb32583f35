// Sequences, strings and maps.

use std::*;

// What slices, vectors, queues and sets have in common.
pub trait Sequence<T> {
    fn new() -> Self;
    fn with_capacity() -> Self;
    fn clone(self) -> Self;
    fn len(self) -> usize;
    fn is_empty(self) -> bool;
    fn index(self) -> T;
    fn get(self) -> Option<T>;
    fn get_mut(self) -> Option<T>;
    fn first(self) -> Option<T>;
    fn first_mut(self) -> Option<T>;
    fn last(self) -> Option<T>;
    fn last_mut(self) -> Option<T>;
    fn front(self) -> Option<T>;
    fn front_mut(self) -> Option<T>;
    fn back(self) -> Option<T>;
    fn back_mut(self) -> Option<T>;
    fn peek(self) -> Option<T>;
    fn pop(self) -> Option<T>;
    fn pop_front(self) -> Option<T>;
    fn pop_back(self) -> Option<T>;
    fn iter(self) -> Iter<T>;
    fn iter_mut(self) -> Iter<T>;
    fn drain(self) -> Iter<T>;
    fn index_by_range(self) -> [T];
    fn as_slice(self) -> [T];
    fn as_mut_slice(self) -> [T];
    fn chunks(self) -> Iter<[T]>;
    fn chunks_exact(self) -> Iter<[T]>;
    fn chunks_mut(self) -> Iter<[T]>;
    fn windows(self) -> Iter<[T]>;
    fn retain(self, f: impl FnMut(T));
    fn retain_mut(self, f: impl FnMut(T));
    fn sort_by_key(self, f: impl FnMut(T));
    fn sort_unstable_by_key(self, f: impl FnMut(T));
    fn binary_search_by(self, f: impl FnMut(T));
    fn partition_point(self, f: impl FnMut(T));
    fn dedup_by_key(self, f: impl FnMut(T));
    fn sort_by(self, f: impl FnMut(T, T));
    fn sort_unstable_by(self, f: impl FnMut(T, T));
    fn dedup_by(self, f: impl FnMut(T, T));
    fn binary_search_by_key<K>(self, key: K, f: impl FnMut(T));
    fn split_first(self) -> Option<(T, [T])>;
    fn split_last(self) -> Option<(T, [T])>;
    fn split_at(self) -> ([T], [T]);
    fn split_at_mut(self) -> ([T], [T]);
    fn split_off(self) -> Self;
    fn swap_remove(self) -> T;
    fn get_unchecked(self) -> T;
    fn get_unchecked_mut(self) -> T;
    fn to_vec(self) -> Vec<T>;
    fn into_boxed_slice(self) -> Box<[T]>;
}
pub struct Slice<T>;
impl<T> Sequence<T> for Slice<T> {}
impl<T> IntoIterator for Slice<T> { type Item = T; }
pub struct Vec<T>;
impl<T> Sequence<T> for Vec<T> {}
impl<T> IntoIterator for Vec<T> { type Item = T; }
pub struct VecDeque<T>;
impl<T> Sequence<T> for VecDeque<T> {}
impl<T> IntoIterator for VecDeque<T> { type Item = T; }
pub struct BinaryHeap<T>;
impl<T> Sequence<T> for BinaryHeap<T> {}
impl<T> IntoIterator for BinaryHeap<T> { type Item = T; }
pub struct HashSet<T>;
impl<T> Sequence<T> for HashSet<T> {}
impl<T> IntoIterator for HashSet<T> { type Item = T; }
pub struct BTreeSet<T>;
impl<T> Sequence<T> for BTreeSet<T> {}
impl<T> IntoIterator for BTreeSet<T> { type Item = T; }
impl<T> Deref for Vec<T> { type Target = [T]; }
impl<T> Vec<T> {
    fn remove(self) -> T;
    fn push(self);
    fn insert(self);
    fn clear(self);
}

pub struct String;
impl Deref for String { type Target = str; }
impl String {
    fn new() -> Self;
    fn clone(self) -> Self;
    fn as_str(self) -> str;
}

pub trait Mapping<K, V> {
    fn new() -> Self;
    fn with_capacity() -> Self;
    fn clone(self) -> Self;
    fn len(self) -> usize;
    fn index(self) -> V;
    fn get(self) -> Option<V>;
    fn get_mut(self) -> Option<V>;
    fn insert(self) -> Option<V>;
    fn remove(self) -> Option<V>;
    fn shift_remove(self) -> Option<V>;
    fn swap_remove(self) -> Option<V>;
    fn iter(self) -> Iter<(K, V)>;
    fn iter_mut(self) -> Iter<(K, V)>;
    fn drain(self) -> Iter<(K, V)>;
    fn range(self) -> Iter<(K, V)>;
    fn get_key_value(self) -> Option<(K, V)>;
    fn remove_entry(self) -> Option<(K, V)>;
    fn first_key_value(self) -> Option<(K, V)>;
    fn last_key_value(self) -> Option<(K, V)>;
    fn values(self) -> Iter<V>;
    fn values_mut(self) -> Iter<V>;
    fn into_values(self) -> Iter<V>;
    fn keys(self) -> Iter<K>;
    fn into_keys(self) -> Iter<K>;
    fn entry(self) -> Entry<K, V>;
    fn retain(self, f: impl FnMut(K, V));
}
pub struct HashMap<K, V>;
impl<K, V> Mapping<K, V> for HashMap<K, V> {}
impl<K, V> IntoIterator for HashMap<K, V> { type Item = (K, V); }
pub struct BTreeMap<K, V>;
impl<K, V> Mapping<K, V> for BTreeMap<K, V> {}
impl<K, V> IntoIterator for BTreeMap<K, V> { type Item = (K, V); }
pub enum Entry<K, V> { Occupied(OccupiedEntry<K, V>), Vacant(VacantEntry<K, V>) }
impl<K, V> Entry<K, V> {
    fn or_default(self) -> V;
    fn or_insert(self, value: V) -> V;
    fn or_insert_with(self, f: impl FnOnce() -> V) -> V;
    fn and_modify(self, f: impl FnOnce(V)) -> Self;
}
pub struct OccupiedEntry<K, V>;
impl<K, V> OccupiedEntry<K, V> {
    fn key(self) -> K;
    fn get(self) -> V;
    fn get_mut(self) -> V;
    fn into_mut(self) -> V;
    fn remove(self) -> V;
}
pub struct VacantEntry<K, V>;
impl<K, V> VacantEntry<K, V> {
    fn key(self) -> K;
    fn insert(self) -> V;
}
