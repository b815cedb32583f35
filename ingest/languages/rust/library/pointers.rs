// Pointers. A method that is missing here is looked for in what they point to.

use std::*;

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
