// Just enough of the standard library to follow a value through it. Paths are flattened: a name
// is looked for in the module named like its last qualifier, then at the top. References are left
// out.

mod outcomes;
pub use outcomes::{Async, JoinHandle, Option, Poll, Result};
mod iterators;
pub use iterators::{
    Collected, DoubleEndedIterator, Drain, ExactSizeIterator, IntoIter, IntoIterator, Iter, IterMut,
    Iterator, Range,
};
mod containers;
pub use containers::{
    BTreeMap, BTreeSet, BinaryHeap, Entry, HashMap, HashSet, Mapping, OccupiedEntry, Sequence,
    Slice, String, VacantEntry, Vec, VecDeque,
};
mod pointers;
pub use pointers::{Arc, Box, Cow, ManuallyDrop, NonNull, Owner, Pin, Pointer, Rc, Weak};
mod cells;
pub use cells::{
    Cell, Guard, LazyCell, LazyLock, LocalKey, Mutex, MutexGuard, OnceCell, OnceLock, PoisonError,
    Receiver, Ref, RefCell, RefMut, RwLock, RwLockReadGuard, RwLockWriteGuard, UnsafeCell,
};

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
