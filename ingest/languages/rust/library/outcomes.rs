// Values that may be absent, failed or not ready. `Tried` is the type of `x?`, and `Ready` that
// of `ready!(x)`.

use std::*;

trait Try { type Tried; }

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
