// Cells and locks. Every guard is one type.

use std::*;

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
