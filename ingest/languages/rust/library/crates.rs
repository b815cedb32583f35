// The containers of widely used crates, so that what a project keeps in them keeps its type.

pub mod anyhow { pub type Result<T> = std::Result<T>; }
pub mod eyre { pub use super::anyhow::Result; }
pub mod color_eyre { pub use super::anyhow::Result; }
pub mod miette { pub use super::anyhow::Result; }

pub mod hashbrown { pub use std::{Entry, HashMap, HashSet}; }
pub mod rustc_hash { pub use std::{HashMap as FxHashMap, HashSet as FxHashSet}; }
pub mod ahash { pub use std::{HashMap, HashMap as AHashMap, HashSet, HashSet as AHashSet}; }
pub mod indexmap {
    pub use std::{Entry, Mapping, OccupiedEntry, VacantEntry};
    pub struct IndexMap<K, V>;
    pub struct IndexSet<T>;
}
impl<K, V> std::Mapping<K, V> for indexmap::IndexMap<K, V> {}
impl<K, V> IntoIterator for indexmap::IndexMap<K, V> { type Item = (K, V); }
impl<T> std::Sequence<T> for indexmap::IndexSet<T> {}
impl<T> IntoIterator for indexmap::IndexSet<T> { type Item = T; }
pub mod smallvec { pub type SmallVec<A> = Vec<A::Item>; }
pub mod once_cell { pub use std::{Guard as Lazy, OnceCell}; }

pub mod parking_lot {
    pub use std::{Guard, MutexGuard, RwLockReadGuard, RwLockWriteGuard};
    pub type RwLock<T> = Mutex<T>;
    pub struct Mutex<T>;
    impl<T> Mutex<T> {
        fn new(value: T) -> Self;
        fn lock(self) -> Guard<T>;
        fn read(self) -> Guard<T>;
        fn write(self) -> Guard<T>;
        fn try_lock(self) -> Option<Guard<T>>;
    }
}

pub mod tokio {
    pub use std::{Guard, MutexGuard, RwLockReadGuard, RwLockWriteGuard};
    pub fn spawn<F>(future: F) -> JoinHandle<F::Output>;
    pub fn spawn_blocking<T>(f: impl FnOnce() -> T) -> JoinHandle<T>;
    pub fn timeout<D, F>(limit: D, future: F) -> Async<Result<F::Output>>;
    pub type JoinHandle<T> = Async<Result<T>>;
    pub type RwLock<T> = Mutex<T>;
    pub struct Mutex<T>;
    impl<T> Mutex<T> {
        fn new(value: T) -> Self;
        fn lock(self) -> Async<Guard<T>>;
        fn read(self) -> Async<Guard<T>>;
        fn write(self) -> Async<Guard<T>>;
        fn try_lock(self) -> Result<Guard<T>>;
    }
    pub mod mpsc {
        pub type UnboundedReceiver<T> = Receiver<T>;
        pub struct Receiver<T>;
        impl<T> Receiver<T> { fn recv(self) -> Async<Option<T>>; }
    }
}

pub mod futures {
    pub use std::{Future, Poll};
    pub type BoxFuture<T> = Async<T>;
}
pub mod futures_core { pub use super::futures::*; }
pub mod futures_util { pub use super::futures::*; }

pub mod axum {
    pub struct Router;
    impl Router {
        fn new() -> Self;
        fn route(self) -> Self;
        fn route_service(self) -> Self;
        fn nest(self) -> Self;
        fn nest_service(self) -> Self;
        fn merge(self) -> Self;
        fn layer(self) -> Self;
        fn route_layer(self) -> Self;
        fn fallback(self) -> Self;
        fn fallback_service(self) -> Self;
        fn method_not_allowed_fallback(self) -> Self;
        fn with_state(self) -> Self;
        fn without_v07_checks(self) -> Self;
    }
    pub struct State<T>(T);
    impl<T> std::Deref for State<T> { type Target = T; }
    pub use self::{State as Extension, State as Form, State as Json, State as Path, State as Query};
}

pub mod http {
    pub type Response<T> = Request<T>;
    pub struct Request<T>;
    impl<T> Request<T> {
        fn body(self) -> T;
        fn body_mut(self) -> T;
        fn into_body(self) -> T;
        fn into_parts(self) -> (_, T);
    }
}
