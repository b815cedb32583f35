// Just enough of the standard library to follow a value through it. Paths are flattened: a name
// is looked for in the module named like its last qualifier, then at the top. References are left
// out, and every iterator is `Iter`. `Tried` is the type of `x?`, and `Ready` that of `ready!(x)`.

pub mod primitive {
    use super::*;

    pub struct bool;
    impl bool {
        fn then<T>(self, f: impl FnOnce() -> T) -> Option<T>;
        fn then_some<T>(self, value: T) -> Option<T>;
    }
    pub struct char;
    pub struct str;
    impl str {
        fn len(self) -> usize;
        fn is_empty(self) -> bool;
        fn parse<T>(self) -> Result<T>;
        fn to_owned(self) -> String;
        fn as_bytes(self) -> [u8];
        fn chars(self) -> Iter<char>;
        fn lines(self) -> Iter<str>;
        fn split(self) -> Iter<str>;
        fn split_whitespace(self) -> Iter<str>;
        fn split_once(self) -> Option<(str, str)>;
        fn strip_prefix(self) -> Option<str>;
        fn strip_suffix(self) -> Option<str>;
        fn trim(self) -> str;
        fn index_by_range(self) -> str;
    }
    #[derive(Number)] pub struct u8;
    #[derive(Number)] pub struct u16;
    #[derive(Number)] pub struct u32;
    #[derive(Number)] pub struct u64;
    #[derive(Number)] pub struct u128;
    #[derive(Number)] pub struct usize;
    #[derive(Number)] pub struct i8;
    #[derive(Number)] pub struct i16;
    #[derive(Number)] pub struct i32;
    #[derive(Number)] pub struct i64;
    #[derive(Number)] pub struct i128;
    #[derive(Number)] pub struct isize;
    #[derive(Number)] pub struct f32;
    #[derive(Number)] pub struct f64;
}

pub trait Number {
    fn add(self) -> Self;
    fn sub(self) -> Self;
    fn mul(self) -> Self;
    fn div(self) -> Self;
    fn min(self) -> Self;
    fn max(self) -> Self;
}

// What a type answers to when none of its impls does, mostly through `derive`.
pub trait EveryType {
    fn clone(self) -> Self;
    fn to_owned(self) -> Self;
    fn to_string(self) -> String;
    fn default() -> Self;
    fn from() -> Self;
    fn try_from() -> Result<Self>;
    fn from_str() -> Result<Self>;
    fn from_iter() -> Self;
    fn into(self);
    fn try_into(self);
    fn as_mut(self) -> Self;
    fn by_ref(self) -> Self;
    fn borrow(self) -> Self;
    // From pin-project, then from anyhow, eyre and snafu.
    fn project(self) -> Self;
    fn context(self) -> Result<Self::Tried>;
    fn with_context(self) -> Result<Self::Tried>;
    fn wrap_err(self) -> Result<Self::Tried>;
    fn wrap_err_with(self) -> Result<Self::Tried>;
}

pub trait Clone { fn clone(self) -> Self; }
pub trait Default { fn default() -> Self; }
pub trait From<T> { fn from(value: T) -> Self; }
pub trait TryFrom<T> { fn try_from(value: T) -> Result<Self>; }
pub trait Into<T> { fn into(self) -> T; }
pub trait TryInto<T> { fn try_into(self) -> Result<T>; }
pub trait AsRef<T> { fn as_ref(self) -> T; }
pub trait AsMut<T> { fn as_mut(self) -> T; }
pub trait Borrow<T> { fn borrow(self) -> T; }
pub trait Deref { type Target; fn deref(self) -> Self::Target; }
pub trait DerefMut: Deref { fn deref_mut(self) -> Self::Target; }
pub trait Index<I> { type Output; fn index(self, at: I) -> Self::Output; }
pub trait Future { type Output; fn poll(self) -> Poll<Self::Output>; }
trait Try { type Tried; }

pub fn drop();
pub mod mem {
    pub fn replace<T>(place: T, value: T) -> T;
    pub fn take<T>(place: T) -> T;
}
pub mod cmp {
    pub fn min<T>(one: T, other: T) -> T;
    pub fn max<T>(one: T, other: T) -> T;
}
pub mod ptr {
    pub fn read<T>(place: *const T) -> T;
}
pub mod iter {
    use super::*;
    pub fn once<T>(item: T) -> Iter<T>;
    pub fn repeat<T>(item: T) -> Iter<T>;
    pub fn from_fn<T>(f: impl FnMut() -> Option<T>) -> Iter<T>;
    pub fn successors<T>(first: Option<T>, f: impl FnMut(T) -> Option<T>) -> Iter<T>;
    pub type Peekable<I> = Iter<I::Item>;
    pub type Rev<I> = Iter<I::Item>;
    pub type Fuse<I> = Iter<I::Item>;
    pub type Cloned<I> = Iter<I::Item>;
    pub type Enumerate<I> = Iter<(usize, I::Item)>;
}
pub mod hash_map {
    pub type Iter<K, V> = super::Iter<(K, V)>;
    pub type IterMut<K, V> = super::Iter<(K, V)>;
    pub type IntoIter<K, V> = super::Iter<(K, V)>;
    pub type Values<K, V> = super::Iter<V>;
}
pub mod btree_map { pub use super::hash_map::*; }
pub mod io { pub type Result<T> = super::Result<T, std::io::Error>; }
pub mod fmt { pub type Result = super::Result<(), std::fmt::Error>; }
pub mod thread {
    use super::*;
    pub fn spawn<T>(f: impl FnOnce() -> T) -> JoinHandle<T>;
    pub fn scope<T>(f: impl FnOnce() -> T) -> T;
}

pub struct Tuple<T>;

pub enum Option<T> { Some(T), None }
impl<T> Try for Option<T> { type Tried = T; }
impl<T> IntoIterator for Option<T> { type Item = T; }
impl<T> Option<T> {
    fn unwrap(self) -> T;
    fn expect(self) -> T;
    fn unwrap_or_default(self) -> T;
    fn unwrap_unchecked(self) -> T;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn as_pin_mut(self) -> Self;
    fn take(self) -> Self;
    fn replace(self) -> Self;
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn clone(self) -> Self;
    fn as_deref(self) -> Option<T::Target>;
    fn as_deref_mut(self) -> Option<T::Target>;
    fn or(self, other: Self) -> Self;
    fn or_else(self, f: impl FnOnce() -> Self) -> Self;
    fn unwrap_or(self, other: T) -> T;
    fn unwrap_or_else(self, f: impl FnOnce() -> T) -> T;
    fn insert(self, value: T) -> T;
    fn get_or_insert(self, value: T) -> T;
    fn get_or_insert_with(self, f: impl FnOnce() -> T) -> T;
    fn map<U>(self, f: impl FnOnce(T) -> U) -> Option<U>;
    fn map_or<U>(self, other: U, f: impl FnOnce(T) -> U) -> U;
    fn map_or_else<U>(self, other: impl FnOnce() -> U, f: impl FnOnce(T) -> U) -> U;
    fn and<U>(self, other: Option<U>) -> Option<U>;
    fn and_then<U>(self, f: impl FnOnce(T) -> Option<U>) -> Option<U>;
    fn filter(self, f: impl FnOnce(T)) -> Self;
    fn inspect(self, f: impl FnOnce(T)) -> Self;
    fn is_some_and(self, f: impl FnOnce(T)) -> bool;
    fn is_none_or(self, f: impl FnOnce(T)) -> bool;
    fn ok_or<E>(self, error: E) -> Result<T, E>;
    fn ok_or_else<E>(self, f: impl FnOnce() -> E) -> Result<T, E>;
    fn zip<U>(self, other: Option<U>) -> Option<(T, U)>;
    fn flatten(self) -> T;
    fn transpose(self) -> Result<Option<T::Tried>>;
}

pub enum Result<T, E> { Ok(T), Err(E) }
impl<T, E> Try for Result<T, E> { type Tried = T; }
impl<T, E> IntoIterator for Result<T, E> { type Item = T; }
impl<T, E> Result<T, E> {
    fn unwrap(self) -> T;
    fn expect(self) -> T;
    fn unwrap_or(self) -> T;
    fn unwrap_or_default(self) -> T;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn clone(self) -> Self;
    fn or(self) -> Self;
    fn unwrap_err(self) -> E;
    fn expect_err(self) -> E;
    fn unwrap_or_else(self, f: impl FnOnce(E)) -> T;
    fn ok(self) -> Option<T>;
    fn err(self) -> Option<E>;
    fn map<U>(self, f: impl FnOnce(T) -> U) -> Result<U, E>;
    fn map_err<F>(self, f: impl FnOnce(E) -> F) -> Result<T, F>;
    fn map_or<U>(self, other: U, f: impl FnOnce(T) -> U) -> U;
    fn map_or_else<U>(self, other: impl FnOnce(E) -> U, f: impl FnOnce(T) -> U) -> U;
    fn and_then<U>(self, f: impl FnOnce(T) -> Result<U, E>) -> Result<U, E>;
    fn or_else<F>(self, f: impl FnOnce(E) -> Result<T, F>) -> Result<T, F>;
    fn inspect(self, f: impl FnOnce(T)) -> Self;
    fn inspect_err(self, f: impl FnOnce(E)) -> Self;
    fn is_ok_and(self, f: impl FnOnce(T)) -> bool;
    fn is_err_and(self, f: impl FnOnce(E)) -> bool;
    fn transpose(self) -> Option<Result<T::Tried, E>>;
}

pub enum Poll<T> { Ready(T), Pending }
impl<T> Try for Poll<Result<T>> { type Tried = Poll<T>; }
impl<T> Try for Poll<Option<Result<T>>> { type Tried = Poll<Option<T>>; }
impl<T> Poll<T> {
    type Ready = T;
    fn map<U>(self, f: impl FnOnce(T) -> U) -> Poll<U>;
}
impl<T, E> Poll<Result<T, E>> {
    fn map_ok<U>(self, f: impl FnOnce(T) -> U) -> Poll<Result<U, E>>;
    fn map_err<F>(self, f: impl FnOnce(E) -> F) -> Poll<Result<T, F>>;
}
pub struct Async<T>;
impl<T> Future for Async<T> { type Output = T; }
pub struct JoinHandle<T>;
impl<T> JoinHandle<T> { fn join(self) -> Result<T>; }

pub trait IntoIterator {
    type Item;
    type IntoIter = Iter<Self::Item>;
    fn into_iter(self) -> Iter<Self::Item>;
}
pub trait DoubleEndedIterator: Iterator {}
pub trait ExactSizeIterator: Iterator {}
pub trait Iterator {
    type Item;
    type IntoIter = Iter<Self::Item>;
    fn next(self) -> Option<Self::Item>;
    fn next_back(self) -> Option<Self::Item>;
    fn nth(self) -> Option<Self::Item>;
    fn last(self) -> Option<Self::Item>;
    fn min(self) -> Option<Self::Item>;
    fn max(self) -> Option<Self::Item>;
    fn peek(self) -> Option<Self::Item>;
    fn rev(self) -> Iter<Self::Item>;
    fn skip(self) -> Iter<Self::Item>;
    fn take(self) -> Iter<Self::Item>;
    fn step_by(self) -> Iter<Self::Item>;
    fn chain(self) -> Iter<Self::Item>;
    fn cloned(self) -> Iter<Self::Item>;
    fn copied(self) -> Iter<Self::Item>;
    fn peekable(self) -> Iter<Self::Item>;
    fn fuse(self) -> Iter<Self::Item>;
    fn cycle(self) -> Iter<Self::Item>;
    fn filter(self, f: impl FnMut(Self::Item)) -> Iter<Self::Item>;
    fn skip_while(self, f: impl FnMut(Self::Item)) -> Iter<Self::Item>;
    fn take_while(self, f: impl FnMut(Self::Item)) -> Iter<Self::Item>;
    fn inspect(self, f: impl FnMut(Self::Item)) -> Iter<Self::Item>;
    fn find(self, f: impl FnMut(Self::Item)) -> Option<Self::Item>;
    fn rfind(self, f: impl FnMut(Self::Item)) -> Option<Self::Item>;
    fn min_by_key(self, f: impl FnMut(Self::Item)) -> Option<Self::Item>;
    fn max_by_key(self, f: impl FnMut(Self::Item)) -> Option<Self::Item>;
    fn next_if(self, f: impl FnMut(Self::Item)) -> Option<Self::Item>;
    fn min_by(self, f: impl FnMut(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn max_by(self, f: impl FnMut(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn reduce(self, f: impl FnMut(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn for_each(self, f: impl FnMut(Self::Item));
    fn try_for_each(self, f: impl FnMut(Self::Item));
    fn any(self, f: impl FnMut(Self::Item));
    fn all(self, f: impl FnMut(Self::Item));
    fn position(self, f: impl FnMut(Self::Item));
    fn rposition(self, f: impl FnMut(Self::Item));
    fn partition(self, f: impl FnMut(Self::Item));
    fn into_iter(self) -> Self;
    fn map<U>(self, f: impl FnMut(Self::Item) -> U) -> Iter<U>;
    fn filter_map<U>(self, f: impl FnMut(Self::Item) -> Option<U>) -> Iter<U>;
    fn map_while<U>(self, f: impl FnMut(Self::Item) -> Option<U>) -> Iter<U>;
    fn find_map<U>(self, f: impl FnMut(Self::Item) -> Option<U>) -> Option<U>;
    fn flat_map<U>(self, f: impl FnMut(Self::Item) -> U) -> Iter<U::Item>;
    fn flatten(self) -> Iter<Self::Item::Item>;
    fn enumerate(self) -> Iter<(usize, Self::Item)>;
    fn zip<U>(self, other: U) -> Iter<(Self::Item, U::Item)>;
    fn fold<U>(self, start: U, f: impl FnMut(U, Self::Item)) -> U;
    fn try_fold<U, R>(self, start: U, f: impl FnMut(U, Self::Item) -> R) -> R;
    fn collect<C>(self) -> Collected<C, Self::Item>;
    fn sum<S>(self) -> S;
}
// A collection of type C, whose holes are filled from T.
pub struct Collected<C, T>;
pub struct Iter<T>;
impl<T> Iterator for Iter<T> { type Item = T; }
pub type IterMut<T> = Iter<T>;
pub type IntoIter<T> = Iter<T>;
pub type Drain<T> = Iter<T>;
pub struct Range<T> { start: T, end: T }
impl<T> Iterator for Range<T> { type Item = T; }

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

// Pointers. A method that is missing here is looked for in what they point to.
pub trait Owner<T> {
    fn clone(self) -> Self;
    fn as_ref(self) -> T;
    fn as_mut(self) -> T;
    fn fmt(self);
    fn description(self);
    fn downgrade(this: Self) -> Weak<T>;
    fn get_mut(this: Self) -> Option<T>;
    fn make_mut(this: Self) -> T;
    fn try_unwrap(this: Self) -> Result<T, Self>;
    fn leak(this: Self) -> T;
    fn into_raw(this: Self) -> *mut T;
}
pub struct Box<T>;
impl<T> Box<T> {
    fn new(value: T) -> Self;
    fn pin(value: T) -> Pin<Self>;
    fn from_raw(pointer: *mut T) -> Self;
}
impl<T> Owner<T> for Box<T> {}
impl<T> Deref for Box<T> { type Target = T; }
pub struct Rc<T>;
impl<T> Rc<T> {
    fn new(value: T) -> Self;
    fn pin(value: T) -> Pin<Self>;
    fn from_raw(pointer: *mut T) -> Self;
}
impl<T> Owner<T> for Rc<T> {}
impl<T> Deref for Rc<T> { type Target = T; }
pub struct Arc<T>;
impl<T> Arc<T> {
    fn new(value: T) -> Self;
    fn pin(value: T) -> Pin<Self>;
    fn from_raw(pointer: *mut T) -> Self;
}
impl<T> Owner<T> for Arc<T> {}
impl<T> Deref for Arc<T> { type Target = T; }
pub struct ManuallyDrop<T>;
impl<T> ManuallyDrop<T> {
    fn new(value: T) -> Self;
}
impl<T> Owner<T> for ManuallyDrop<T> {}
impl<T> Deref for ManuallyDrop<T> { type Target = T; }
pub struct Weak<T>;
impl<T> Weak<T> { fn upgrade(self) -> Option<Arc<T>>; }
pub enum Cow<T> { Borrowed(T), Owned(T) }
impl<T> Deref for Cow<T> { type Target = T; }
impl<T> Cow<T> {
    fn clone(self) -> Self;
    fn as_ref(self) -> T;
    fn to_mut(self) -> T;
    fn into_owned(self) -> T;
}
pub struct Pin<T>;
impl<T> Deref for Pin<T> { type Target = T; }
impl<T> Pin<T> {
    fn new(pointer: T) -> Self;
    fn new_unchecked(pointer: T) -> Self;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn get_ref(self) -> T;
    fn get_mut(self) -> T;
    fn get_unchecked_mut(self) -> T;
    fn set(self);
}
pub struct Pointer<T>;
impl<T> Deref for Pointer<T> { type Target = T; }
impl<T> Pointer<T> {
    fn is_null(self) -> bool;
    fn add(self) -> Self;
    fn offset(self) -> Self;
    fn read(self) -> T;
    fn write(self);
    fn as_ref(self) -> Option<T>;
    fn as_mut(self) -> Option<T>;
}
pub struct NonNull<T>;
impl<T> NonNull<T> {
    fn as_ref(self) -> T;
    fn as_mut(self) -> T;
    fn as_ptr(self) -> *mut T;
}

// Cells and locks. Every guard is one type.
pub struct Guard<T>;
impl<T> Deref for Guard<T> { type Target = T; }
pub type Ref<T> = Guard<T>;
pub type RefMut<T> = Guard<T>;
pub type MutexGuard<T> = Guard<T>;
pub type RwLockReadGuard<T> = Guard<T>;
pub type RwLockWriteGuard<T> = Guard<T>;
pub struct Cell<T>;
impl<T> Cell<T> {
    fn new(value: T) -> Self;
    fn get(self) -> T;
    fn get_mut(self) -> T;
    fn take(self) -> T;
    fn replace(self) -> T;
    fn into_inner(self) -> T;
}
pub struct UnsafeCell<T>;
impl<T> UnsafeCell<T> { fn get(self) -> *mut T; }
pub struct RefCell<T>;
impl<T> RefCell<T> {
    fn new(value: T) -> Self;
    fn borrow(self) -> Guard<T>;
    fn borrow_mut(self) -> Guard<T>;
    fn try_borrow(self) -> Result<Guard<T>>;
    fn try_borrow_mut(self) -> Result<Guard<T>>;
    fn get_mut(self) -> T;
    fn take(self) -> T;
    fn replace(self) -> T;
    fn into_inner(self) -> T;
}
pub type RwLock<T> = Mutex<T>;
pub struct Mutex<T>;
impl<T> Mutex<T> {
    fn new(value: T) -> Self;
    fn lock(self) -> Result<Guard<T>, PoisonError<Guard<T>>>;
    fn try_lock(self) -> Result<Guard<T>, PoisonError<Guard<T>>>;
    fn read(self) -> Result<Guard<T>, PoisonError<Guard<T>>>;
    fn try_read(self) -> Result<Guard<T>, PoisonError<Guard<T>>>;
    fn write(self) -> Result<Guard<T>, PoisonError<Guard<T>>>;
    fn try_write(self) -> Result<Guard<T>, PoisonError<Guard<T>>>;
    fn get_mut(self) -> Result<T>;
    fn into_inner(self) -> Result<T>;
}
pub struct PoisonError<T>;
impl<T> PoisonError<T> { fn into_inner(self) -> T; }
pub type OnceLock<T> = OnceCell<T>;
pub struct OnceCell<T>;
impl<T> OnceCell<T> {
    fn get(self) -> Option<T>;
    fn get_or_init(self) -> T;
    fn get_or_try_init(self) -> Result<T>;
}
pub type LazyLock<T> = Guard<T>;
pub type LazyCell<T> = Guard<T>;
pub struct LocalKey<T>;
impl<T> LocalKey<T> {
    fn with<R>(self, f: impl FnOnce(T) -> R) -> R;
    fn try_with<R>(self, f: impl FnOnce(T) -> R) -> Result<R>;
}
pub struct Receiver<T>;
impl<T> IntoIterator for Receiver<T> { type Item = T; }
impl<T> Receiver<T> {
    fn recv(self) -> Result<T>;
    fn try_recv(self) -> Result<T>;
    fn recv_timeout(self) -> Result<T>;
    fn iter(self) -> Iter<T>;
}
